import fs from 'node:fs';
import path from 'node:path';

import { readText, statOf, writeAtomic } from '../../../lib/fs/files.ts';
import { matcher } from '../../../lib/fs/globs.ts';
import type { RunContext } from '../../adapter.ts';
import { PYTHON_FILES } from './project.ts';

/** File times come from a coarser clock than `Date.now()`, so they can be this far behind it. */
const CLOCK_LAG_MS = 20;

/**
 * For a tool that trusts its cache for a file of the same size and time. The cache goes when a file has changed since
 * the last run began, and its time in seconds does not show that.
 */
export async function withOwnCache(context: RunContext, start: (cache: string) => Promise<number>): Promise<number> {
  const { cwd, files, stateDir } = context;
  const [cache, stamp] = [path.join(stateDir, 'cache'), path.join(stateDir, 'last-run')];
  const [began = 0, ended = Infinity] = (readText(stamp) ?? '0').split(' ').map(Number);
  const hidesItsChange = (file: string): boolean => {
    const stats = statOf(path.join(cwd, file));
    return stats !== undefined && stats.ctimeMs >= began && Math.floor(stats.mtimeMs / 1000) * 1000 <= ended;
  };
  if (files.filter(matcher([PYTHON_FILES])).some(hidesItsChange)) fs.rmSync(cache, { recursive: true, force: true });
  const now = Date.now() - CLOCK_LAG_MS;
  writeAtomic(stamp, String(began));
  const exitCode = await start(cache);
  writeAtomic(stamp, `${now} ${Date.now()}`);
  return exitCode;
}
