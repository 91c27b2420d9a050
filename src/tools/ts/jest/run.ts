import path from 'node:path';

import { hasFlag } from '../../../lib/process/arguments.ts';
import { parsedJson, stringsIn, valueAt } from '../../../lib/unknown.ts';
import type { RunContext } from '../../adapter.ts';

const FLAG = '--modulePathIgnorePatterns';

/**
 * This flag keeps Jest from a directory's tests, mocks and package names. It replaces the setting of every project, so
 * it repeats that, and cannot be used where the projects differ.
 */
async function excludeArgs(context: RunContext): Promise<string[]> {
  const directories = await context.otherCheckouts();
  if (directories.length === 0) return [];
  const { stdout } = await context.capture(['--showConfig', ...context.args]);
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
  // The flag takes every word up to the next flag, so it cannot come before the check's own arguments.
  return context.exec([...(await excludeArgs(context)), ...argv]);
}
