import path from 'node:path';

import { hasFlag } from '../../../lib/process/arguments.ts';
import { parsedJson, stringsIn, valueAt } from '../../../lib/unknown.ts';
import { packageRoot } from '../../../model/build.ts';
import type { ExecOptions, RunContext } from '../../adapter.ts';
import { CACHE_DIRECTORY } from './protocol.ts';

const WATCHED_VERSIONS = /^(29|30)\./;

const FLAG = '--modulePathIgnorePatterns';

/**
 * This flag keeps Jest from a directory's tests, mocks and package names. It replaces the setting of every project, so
 * it repeats that, and cannot be used where the projects differ.
 */
async function excludeArgs(context: RunContext, ownCache: readonly string[], options: ExecOptions): Promise<string[]> {
  const directories = await context.otherCheckouts();
  if (directories.length === 0) return [];
  const { stdout } = await context.capture(['--showConfig', ...ownCache, ...context.args], options);
  // A config may print before it.
  const projects = [valueAt(parsedJson(stdout.slice(stdout.search(/^\{$/m))), 'configs') ?? []].flat();
  const [own, ...others] = projects.map((project) => stringsIn(valueAt(project, FLAG.slice(2))));
  if (!own || others.some((other) => other.join('\n') !== own.join('\n'))) return [];
  const added = directories.map(
    (directory) => `^${path.join(context.cwd, directory).replaceAll(/[$()*+.?[\\\]^{|}]/g, String.raw`\$&`)}/`,
  );
  return [...(hasFlag(context.args, FLAG) ? [] : own), ...added].map((pattern) => `${FLAG}=${pattern}`);
}

export async function runJest(context: RunContext, argv: readonly string[]): Promise<number> {
  const { isObserved, useCache, version = '' } = context;
  const hasDriver = isObserved && WATCHED_VERSIONS.test(version);
  if (isObserved && !hasDriver) context.neverReplay('only Jest 29 and 30 can be watched');
  // Jest's caches of compiled files and of its crawl hide reads, and can be stale themselves.
  const ownCache =
    hasDriver || !useCache
      ? [`--cacheDirectory=${path.join(context.scratchDir, CACHE_DIRECTORY)}`, '--watchman=false']
      : [];
  const options = hasDriver ? { driver: path.join(packageRoot(), 'dist/jest-driver.cjs') } : {};
  // The flag takes every word up to the next flag, so it cannot come before the check's own arguments.
  return context.exec([...(await excludeArgs(context, ownCache, options)), ...ownCache, ...argv], options);
}
