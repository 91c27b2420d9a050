import path from 'node:path';

import { isInside, relativePath } from '../../../lib/fs/paths.ts';
import { withoutOptions } from '../../../lib/process/arguments.ts';
import { parsedJson, stringAt, stringsIn, valueAt } from '../../../lib/unknown.ts';
import type { RunContext, Splitting } from '../../adapter.ts';
import { coversWholeSuite, shardFlags, shareOf } from '../shared/test-share.ts';

/** Gives the JSON that starts at the first line to match, since a config may print before it. */
async function ask(context: RunContext, flags: readonly string[], start: RegExp): Promise<unknown> {
  const own = withoutOptions(context.args, '--cacheDirectory', '--cache-directory');
  const cache = [`--cacheDirectory=${path.join(context.scratchDir, 'listing')}`, '--watchman=false'];
  const { stdout } = await context.capture([...flags, ...cache, ...own], { isWatched: false });
  return parsedJson(stdout.slice(stdout.search(start)));
}

/**
 * With V8's coverage, the branches and functions of a file depend on what ran, so shards would disagree on them. A
 * sequencer of the project's own may put files in an order that they need, or split them by local timings.
 */
const canSplit = (config: unknown): boolean =>
  !(valueAt(config, 'collectCoverage') === true && stringAt(config, 'coverageProvider') === 'v8') &&
  /@jest[/\\]test-sequencer[/\\]/.test(stringAt(config, 'testSequencer') ?? '');

/** Jest resolves a threshold's path from where it runs. A last slash keeps `src/` from matching `src2`. */
function thresholdsOf(config: unknown, { root, cwd }: RunContext): unknown[] {
  return Object.entries(Object(valueAt(config, 'coverageThreshold'))).map(([name, limits]) => {
    const pattern = relativePath(root, path.resolve(cwd, name)) + (name.endsWith('/') ? '/' : '');
    return { name: path.isAbsolute(name) ? pattern : name, pattern, limits };
  });
}

/** Jest does not mark the files that it adds to the report, but nothing in them has run. */
const isLoaded = (_: string, record: unknown): boolean => Object.values(Object(valueAt(record, 's'))).some(Boolean);

export const jestSplitting: Splitting = {
  applies: ({ args, version = '' }) => Number.parseInt(version) >= 29 && coversWholeSuite(args),
  async run(context, shard, start) {
    const runWhole = async (): ReturnType<Splitting['run']> => ({
      exitCode: await start(context.args),
      args: context.args,
    });
    const config = valueAt(await ask(context, ['--showConfig'], /^\{$/m), 'globalConfig');
    if (config !== undefined && !canSplit(config)) return shard.index === 1 ? runWhole() : undefined;
    const listed = config && (await ask(context, ['--listTests', '--all', '--json'], /^\[["\]]/m));
    // The run itself shows what is wrong with the config.
    if (!Array.isArray(listed)) return runWhole();

    const own = withoutOptions(context.args, '--coverageThreshold', '--coverage-threshold');
    const args = ['--all', '--coverageThreshold={}', ...shardFlags(shard), ...own];
    const exitCode = await start(args);
    const others = (await context.otherCheckouts()).map((directory) => path.join(context.cwd, directory));
    const suite = stringsIn(listed).filter((file) => !others.some((other) => isInside(other, file)));
    const floor = { version: context.version, thresholds: thresholdsOf(config, context) };
    const hasCoverage = valueAt(config, 'collectCoverage') === true;
    return { exitCode, args, share: shareOf(context, { suite, hasCoverage, settings: floor, floor, isLoaded }) };
  },
  join: async (shares) => (await import('./floor.ts')).joinJestShares(shares),
};
