import fs from 'node:fs';
import path from 'node:path';

import { statOf } from '../../../lib/fs/files.ts';
import { matcher } from '../../../lib/fs/globs.ts';
import { stampOf } from '../../../lib/fs/lenient.ts';
import { StateFile } from '../../../lib/fs/state-file.ts';
import { isRecord } from '../../../lib/unknown.ts';
import type { RunContext } from '../../adapter.ts';
import { PYTHON_FILES } from './project.ts';

/** File times come from a coarser clock than `Date.now()`, so they can be this far behind it. */
const CLOCK_LAG_MS = 20;

interface CacheRecord {
  readonly began: number;
  readonly ended: number;
  /** The stamp of each path that the tool depended on, besides the project's sources. */
  readonly loaded: Readonly<Record<string, string>>;
}

/**
 * For a tool that trusts its cache for a file of the same size and time. The cache goes when a file has changed since
 * the last run began, and its time in seconds does not show that. It also goes when a package or a plugin has changed.
 */
export async function withOwnCache(
  context: RunContext,
  start: (cache: string, context: RunContext) => Promise<number>,
): Promise<number> {
  const { cwd, files, stateDir } = context;
  const cache = path.join(stateDir, 'cache');
  const record = new StateFile<CacheRecord>({
    path: path.join(stateDir, 'last-run.json'),
    version: 1,
    isIntact: ({ began, ended, loaded }) => typeof began === 'number' && typeof ended === 'number' && isRecord(loaded),
  });
  const last = record.read();
  const isTrusted = ({ began, ended, loaded }: CacheRecord): boolean => {
    const hidesItsChange = (file: string): boolean => {
      const stats = statOf(path.join(cwd, file));
      return stats !== undefined && stats.ctimeMs >= began && Math.floor(stats.mtimeMs / 1000) * 1000 <= ended;
    };
    const isSame = Object.entries(loaded).every(([file, stamp]) => stampOf(file) === stamp);
    return isSame && !files.filter(matcher([PYTHON_FILES])).some(hidesItsChange);
  };
  const kept = last && isTrusted(last) ? last.loaded : undefined;
  if (!kept) fs.rmSync(cache, { recursive: true, force: true });
  // A run that is cut short leaves a cache that nothing vouches for.
  fs.rmSync(record.path, { force: true });
  const began = Date.now() - CLOCK_LAG_MS;
  // What went into the cache counts, though the tool may not read it again.
  const loaded = { ...kept };
  const exitCode = await start(cache, { ...context, dependsOn: (file) => void (loaded[file] ??= stampOf(file)) });
  for (const file of Object.keys(loaded)) context.dependsOn(file);
  record.write({ began, ended: Date.now(), loaded });
  return exitCode;
}
