import fs from 'node:fs';
import path from 'node:path';

import { isDirectory, isFile, realPath } from '../../lib/fs/files.ts';
import { UserError } from '../../model/errors.ts';
import type { Shard } from '../../model/shard.ts';
import type { Summary } from '../../model/summary.ts';
import { parseShard } from '../../plan/shard.ts';
import { SUMMARY_FILE } from '../../report/artifacts.ts';
import { readSummary } from '../../report/summary/stored.ts';
import { readShardFile, type ShardFile } from './shard-file.ts';

export interface ShardResult extends Shard {
  readonly directory: string;
  readonly summary: Summary;
  readonly details: ShardFile;
}

/** Returns the directory if it holds a run, or else its subdirectories that do, as in a download of CI artifacts. */
function runsIn(directory: string): string[] {
  const isRun = (each: string): boolean => isFile(path.join(each, SUMMARY_FILE));
  if (isRun(directory)) return [directory];
  const inner = isDirectory(directory)
    ? fs
        .readdirSync(directory)
        .map((name) => path.join(directory, name))
        .filter(isRun)
    : [];
  if (inner.length > 0) return inner;
  throw new UserError(
    `${directory} holds no ${SUMMARY_FILE}, so that shard is missing. Run it, and pass its output directory.`,
  );
}

function readShard(directory: string): ShardResult {
  const summary = readSummary(directory);
  if (summary?.run.shard === undefined)
    throw new UserError(`${directory} is not the result of a run with --shard. Leave it out.`);
  if (!summary.git?.head) {
    throw new UserError(
      `${directory} names no commit, so it cannot be matched with the other shards. Run it in a git checkout.`,
    );
  }
  return { ...parseShard(summary.run.shard), directory, summary, details: readShardFile(directory, summary.timestamp) };
}

/** The values that all the shards of one run must share, each under the name that an error gives it. */
const COMMON: Readonly<Record<string, (shard: ShardResult) => unknown>> = {
  commit: ({ summary }) => summary.git?.head,
  'number of shards': ({ count }) => count,
  'set of flags': ({ summary: { run } }) => ({ ...run, shard: undefined, partial: undefined }),
  base: ({ summary }) => summary.git?.base?.sha,
  'list of checks': ({ summary }) => summary.checks.map(({ name, adapter }) => [name, adapter]),
};

function assertOneRun(first: ShardResult, shards: readonly ShardResult[]): void {
  for (const [what, valueOf] of Object.entries(COMMON)) {
    const different = shards.find((shard) => JSON.stringify(valueOf(shard)) !== JSON.stringify(valueOf(first)));
    if (different)
      throw new UserError(
        `${different.directory} has another ${what} than ${first.directory}. Run every shard on one commit, with the same flags.`,
      );
  }
  const byIndex = Map.groupBy(shards, ({ index }) => index);
  const [duplicate, other] = [...byIndex.values()].find(({ length }) => length > 1) ?? [];
  if (duplicate && other)
    throw new UserError(
      `${duplicate.directory} and ${other.directory} are both shard ${duplicate.index}/${duplicate.count}. Leave one out.`,
    );
  const missing = Array.from({ length: first.count }, (_, index) => index + 1).filter((index) => !byIndex.has(index));
  if (missing.length > 0) {
    const names = missing.map((index) => `${index}/${first.count}`).join(', ');
    throw new UserError(`Shard ${names} is missing. Run it, and pass its output directory too.`);
  }
}

/** Reads all the shards of one run, in order. It throws if one is missing, repeated or from another run. */
export function readShards(directories: readonly string[]): [ShardResult, ...ShardResult[]] {
  const unique = new Set(directories.flatMap(runsIn).map(realPath));
  const [first, ...rest] = [...unique].map(readShard).toSorted((a, b) => a.index - b.index);
  if (!first) throw new UserError('Name the output directory of each shard, as in "checkride merge shards/*".');
  assertOneRun(first, [first, ...rest]);
  return [first, ...rest];
}
