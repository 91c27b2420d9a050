import fs from 'node:fs';
import path from 'node:path';

import { isDirectory, isFile } from '../../../lib/fs/files.ts';
import { flagValue, hasFlag, withoutOptions } from '../../../lib/process/arguments.ts';
import { stringAt } from '../../../lib/unknown.ts';
import { plugAndPlayFile } from '../../../project/find-upward.ts';
import type { RunContext } from '../../adapter.ts';

const REPORTS_DIRECTORY = '--coverage.reportsDirectory';

/** In the order that vitest looks for them. */
const CONFIGS = ['vitest', 'vite'].flatMap((name) =>
  ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'].map((extension) => `${name}.config.${extension}`),
);

/**
 * Vite writes a compiled config beside the original, so it gets one in the scratch directory that re-exports the
 * project's.
 */
function standInConfig({ args, cwd, packageJson, scratchDir }: RunContext): string[] {
  const named = flagValue(args, '--config', '-c');
  const config = (named === undefined ? CONFIGS : [named]).map((name) => path.resolve(cwd, name)).find(isFile);
  if (config === undefined || hasFlag(args, '--root', '-r', '--configLoader')) return [];
  const isModule =
    /\.m[jt]s$/.test(config) || (!/\.c[jt]s$/.test(config) && stringAt(packageJson?.raw, 'type') === 'module');
  const standIn = path.join(scratchDir, `vitest.config.${isModule ? 'mts' : 'cts'}`);
  fs.writeFileSync(standIn, `export { default } from ${JSON.stringify(config)};\n`);
  return [`--config=${standIn}`, `--root=${cwd}`];
}

function withStandIn(argv: readonly string[], context: RunContext): readonly string[] {
  const standIn = standInConfig(context);
  return standIn.length === 0 ? argv : [...withoutOptions(argv, '--config', '-c'), ...standIn];
}

/**
 * Keeps vitest from replacing `coverage/`, rewriting its config's thresholds, or leaving an HTML report for a linter to
 * find.
 */
function withCoverageRedirected(argv: readonly string[], { outDir, readOnly }: RunContext): string[] {
  const kept = readOnly ? withoutOptions(argv, REPORTS_DIRECTORY) : argv;
  return [
    // Some versions refuse a bare `--coverage` beside its `--coverage.*` options.
    ...kept.map((arg) => arg.replace(/^--(no-)?coverage(?==|$)/, '$&.enabled')),
    '--coverage.thresholds.autoUpdate=false',
    ...(hasFlag(kept, REPORTS_DIRECTORY) ? [] : [`${REPORTS_DIRECTORY}=${path.join(outDir, 'coverage')}`]),
    ...(hasFlag(kept, REPORTS_DIRECTORY, '--coverage.reporter') ? [] : ['--coverage.reporter=json-summary']),
  ];
}

/** Turns vitest's caches off in a read-only run, or when they would create `node_modules`. */
function cacheSwitches(context: RunContext): string[] {
  const { readOnly, cwd } = context;
  return !readOnly && !plugAndPlayFile(context) && isDirectory(path.join(cwd, 'node_modules')) ? [] : ['--no-cache'];
}

/** The arguments of a run that leaves the project's files alone. A read-only one writes nothing in the repository. */
export function withoutWrites(argv: readonly string[], context: RunContext): string[] {
  const configured = context.readOnly ? withStandIn(argv, context) : argv;
  return [...withCoverageRedirected(configured, context), ...cacheSwitches(context)];
}
