import fs from 'node:fs';
import path from 'node:path';

import { stringAt } from '../../core/unknown.ts';
import { isFile } from '../../repo/files.ts';
import type { RunContext } from '../adapter.ts';
import { flagValue, hasFlag } from '../arguments.ts';

/** In the order that vitest looks for them. */
const CONFIGS = ['vitest', 'vite'].flatMap((name) =>
  ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'].map((extension) => `${name}.config.${extension}`),
);

/** Vite compiles a config into a file near it, so it gets a config in the scratch directory that stands for the project's. */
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

/** The arguments of a run that writes nothing in the repository. */
export function readOnlyArgs(argv: readonly string[], context: RunContext): string[] {
  const standIn = standInConfig(context);
  const isReplaced = (arg: string, index: number): boolean =>
    hasFlag([arg], '--coverage.reportsDirectory') ||
    (standIn.length > 0 && (hasFlag([arg], '--config', '-c') || ['--config', '-c'].includes(argv[index - 1] ?? '')));
  const coverage = `--coverage.reportsDirectory=${path.join(context.outDir, 'coverage')}`;
  const caches = ['--no-cache', ...(Number.parseInt(context.version ?? '') >= 5 ? ['--fsModuleCache=false'] : [])];
  return [...argv.filter((arg, index) => !isReplaced(arg, index)), ...standIn, coverage, ...caches];
}
