import { isDeepStrictEqual } from 'node:util';

import {
  type CoverageSummary,
  createCoverageSummary,
  createFileCoverage,
  type FileCoverage,
  type FileCoverageData,
} from '@vitest/istanbul-lib-coverage';
import * as z from 'zod/mini';

import { UserError } from '../../../model/errors.ts';
import type { Finding } from '../../../model/finding.ts';
import type { JoinedShares } from '../../adapter.ts';
import { whyNoneRan } from './test-report.ts';
import { CoverageRecord } from './uncovered.ts';

type SharedFile = FileCoverageData & { readonly isLoaded: boolean };

const SharedFile = z.extend(CoverageRecord, { path: z.string(), isLoaded: z.boolean() });
const Share = z.object({
  suite: z.string(),
  tests: z.object({ ran: z.number(), found: z.number() }),
  hasCoverage: z.boolean(),
  coverage: z.optional(z.array(z.custom<SharedFile>((file) => SharedFile.safeParse(file).success))),
  floor: z.optional(z.unknown()),
});

const MEASURES = ['statements', 'branches', 'lines', 'functions'] as const;
type CoverageMeasure = (typeof MEASURES)[number];

/** A percentage that must be covered or, below 0, how many may be uncovered. */
export type Limits = Partial<Record<CoverageMeasure, number | undefined>>;
export const Limits: z.ZodMiniType<Limits> = z.partialRecord(z.enum(MEASURES), z.number());

export interface MissedLimit {
  readonly measure: CoverageMeasure;
  readonly limit: number;
  /** A percentage, or for a limit below 0 a count. */
  readonly actual: number;
}

export function missedLimits(limits: Limits, summary: CoverageSummary): MissedLimit[] {
  return MEASURES.flatMap((measure) => {
    const limit = limits[measure] ?? 0;
    const { total, covered, pct } = summary.data[measure];
    // With no files the percentage is "Unknown", which misses no limit.
    const actual = limit < 0 ? total - covered : Number(pct);
    return (limit < 0 ? actual > -limit : actual < limit) ? { measure, limit, actual } : [];
  });
}

const shapeOf = ({ statementMap, fnMap, branchMap }: FileCoverageData): unknown => [statementMap, fnMap, branchMap];

function addHits(sum: FileCoverageData, { s, f, b }: FileCoverageData): void {
  for (const [id, hits] of Object.entries(s)) sum.s[id] = (sum.s[id] ?? 0) + hits;
  for (const [id, hits] of Object.entries(f)) sum.f[id] = (sum.f[id] ?? 0) + hits;
  for (const [id, arms] of Object.entries(b)) sum.b[id] = arms.map((hits, arm) => (sum.b[id]?.[arm] ?? 0) + hits);
}

/**
 * A runner compiles a file that no test loaded in a way of its own, so that record counts only if no shard loaded it.
 * Records of one shape are added up, since istanbul's merge would fold two items at one place into one.
 */
function joinRecords(records: readonly SharedFile[]): FileCoverage {
  const loaded = records.filter(({ isLoaded }) => isLoaded);
  const shapes: FileCoverageData[] = [];
  for (const record of loaded.length > 0 ? loaded : records) {
    const same = shapes.find((each) => isDeepStrictEqual(shapeOf(each), shapeOf(record)));
    if (same) addHits(same, record);
    else shapes.push(record);
  }
  return shapes
    .map((shape) => createFileCoverage(shape))
    .reduce((joined, next) => {
      joined.merge(next);
      return joined;
    });
}

/** The coverage of a whole suite. Files are named from the project root. */
export class JoinedCoverage {
  readonly files: readonly string[];
  /** As in a runner's JSON report. */
  readonly map: Readonly<Record<string, FileCoverageData>>;
  readonly #records: Map<string, FileCoverage>;

  constructor(records: readonly SharedFile[]) {
    const byFile = Map.groupBy(records, ({ path }) => path);
    this.#records = new Map([...byFile].map(([file, own]) => [file, joinRecords(own)]));
    this.map = Object.fromEntries([...this.#records].map(([file, { data }]) => [file, data]));
    this.files = [...byFile.keys()].toSorted();
  }

  summaryOf(files: readonly string[]): CoverageSummary {
    const summary = createCoverageSummary();
    for (const record of files.flatMap((file) => this.#records.get(file) ?? [])) summary.merge(record.toSummary());
    return summary;
  }

  /** In the format of istanbul's `json-summary` reporter. */
  report(): string {
    const files = this.files.map((file) => [file, this.summaryOf([file])]);
    return JSON.stringify({ total: this.summaryOf(this.files), ...Object.fromEntries(files) });
  }
}

/** Judges what only the whole suite can show. `judge` gets each shard's `floor`. */
export function joinShares(
  given: readonly unknown[],
  judge: (floors: readonly unknown[], coverage: JoinedCoverage) => Finding[],
): JoinedShares {
  const shares = z.array(Share).parse(given);
  if (new Set(shares.map(({ suite }) => suite)).size > 1) {
    throw new UserError(
      'The shards differ in their test files or coverage settings. Give every shard the same files and config.',
    );
  }
  const sumOf = (key: 'ran' | 'found'): number => shares.reduce((sum, { tests }) => sum + tests[key], 0);
  const counts = { ran: sumOf('ran'), found: sumOf('found') };
  const tests = { tests: counts.ran, incomplete: whyNoneRan(counts), findings: [], extras: {} };
  if (!shares.some(({ hasCoverage }) => hasCoverage)) return tests;
  if (shares.some(({ coverage, floor }) => coverage === undefined || floor === undefined))
    return { ...tests, incomplete: tests.incomplete ?? 'a shard left no coverage, so the floor cannot be judged' };

  const coverage = new JoinedCoverage(shares.flatMap((share) => share.coverage ?? []));
  const floors = shares.map(({ floor }) => floor);
  return {
    ...tests,
    findings: judge(floors, coverage),
    extras: { 'coverage/coverage-summary.json': coverage.report() },
  };
}
