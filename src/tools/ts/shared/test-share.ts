import { digestOfData } from '../../../lib/digest.ts';
import { readText } from '../../../lib/fs/files.ts';
import { relativePath } from '../../../lib/fs/paths.ts';
import { hasFlag } from '../../../lib/process/arguments.ts';
import { parsedJson, valueAt } from '../../../lib/unknown.ts';
import { type Shard, shardName } from '../../../model/shard.ts';
import type { RunContext } from '../../adapter.ts';
import { NARROWING_FLAGS, testCountsOf } from './test-report.ts';

const MAX_REPORT_BYTES = 256 * 1024 * 1024;

/** What a runner knows of a shard, beyond its JSON report. */
export interface ShardFacts {
  /** The test files of all the shards; absolute. */
  readonly suite: readonly string[];
  readonly hasCoverage: boolean;
  /** The thresholds, as every shard must have them. */
  readonly settings?: unknown;
  /** What the runner's own judge needs, or `undefined` if the run did not get as far as the floor. */
  readonly floor: unknown;
  /** Whether a test loaded a file of the coverage report. */
  isLoaded(file: string, record: unknown): boolean;
}

/** Arguments that already choose a part of the suite leave nothing to split. */
export const coversWholeSuite = (args: readonly string[]): boolean => !hasFlag(args, '--shard', ...NARROWING_FLAGS);

/** There may be more shards than test files. */
export const shardFlags = (shard: Shard): string[] => ['--passWithNoTests', `--shard=${shardName(shard)}`];

/** What `joinShares` needs of a run, with paths from the project root. A run that left no report has none. */
export function shareOf({ reportFile, root }: RunContext, facts: ShardFacts): unknown {
  const report = parsedJson(readText(reportFile, MAX_REPORT_BYTES) ?? '');
  const tests = testCountsOf(report);
  if (!tests) return undefined;
  const { suite, hasCoverage, settings, floor } = facts;
  const map = valueAt(report, 'coverageMap');
  const files = Object.entries(Object(map)).map(([file, record]) => ({
    ...Object.fromEntries(
      ['statementMap', 'fnMap', 'branchMap', 's', 'f', 'b'].map((key) => [key, valueAt(record, key)]),
    ),
    path: relativePath(root, file),
    isLoaded: facts.isLoaded(file, record),
  }));
  const testFiles = suite.map((file) => relativePath(root, file)).toSorted();
  return {
    suite: digestOfData(testFiles, hasCoverage, settings),
    tests,
    hasCoverage,
    coverage: map ? files : undefined,
    floor,
  };
}
