import * as z from 'zod/mini';

import { isRecord, valueAt } from '../../lib/unknown.ts';
import type { RunContext } from '../adapter.ts';
import { parseJson } from './parsing.ts';

/**
 * Runs a tool that prints JSON once for each directory, and gives the worst exit code. The artifact is the tool's own
 * report for `cwd` alone, and otherwise `{ "directories": { <directory>: <its report> } }`.
 */
export async function runPerDirectory(
  context: RunContext,
  directories: readonly string[],
  execIn: (directory: string) => Promise<number>,
): Promise<number> {
  if (directories.join() === '.') return execIn('.');
  let worst = 0;
  for (const [index, directory] of directories.entries()) {
    context.print(`${index === 0 ? '{"directories": {' : ','}\n${JSON.stringify(directory)}: `);
    worst = Math.max(worst, await execIn(directory));
  }
  context.print('}}\n');
  return worst;
}

/** Parses an artifact of `runPerDirectory` into each directory and its report. */
export function parsePerDirectory<Shape extends z.ZodMiniType>(text: string, shape: Shape): [string, z.infer<Shape>][] {
  if (!isRecord(valueAt(JSON.parse(text), 'directories'))) return [['.', parseJson(text, shape)]];
  const reports = Object.entries(parseJson(text, z.object({ directories: z.record(z.string(), shape) })).directories);
  if (reports.length === 0) throw new Error('no directory has a report');
  return reports;
}
