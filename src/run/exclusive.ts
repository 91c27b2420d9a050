import fs from 'node:fs';
import path from 'node:path';

import { entryAt, isDirectory } from '../lib/fs/files.ts';
import { withLock } from '../lib/fs/lock.ts';
import { UserError } from '../model/errors.ts';
import type { Io } from '../model/io.ts';
import { OUT_DIR } from '../model/names.ts';
import { ensureOutDir, type RunPaths } from '../project/run-paths.ts';

/** Runs `work` while no other run uses the output directory. Tools such as coverage reporters cannot share a tree. */
export async function exclusively<T>(paths: RunPaths, io: Io, work: (hasWaited: boolean) => Promise<T>): Promise<T> {
  if (io.env['CHECKRIDE_RUNNING_IN'] === paths.root) {
    throw new UserError(
      'A check started checkride in the same project, which would never end. Remove that call from the check.',
    );
  }
  const isDefaultOutDir = paths.outDir === path.join(paths.root, OUT_DIR) && entryAt(paths.outDir)?.isDirectory();
  if (!isDefaultOutDir && !isDirectory(paths.stateDir)) (await import('./out-dir.ts')).assertOutDirIsFree(paths);
  ensureOutDir(paths.outDir);
  let hasWaited = false;
  const onWait = (): void => {
    hasWaited = true;
    io.stderr.write('Waiting for another checkride run in this project to finish.\n');
  };
  const cleanThenWork = (): Promise<T> => {
    // Only a killed run leaves anything here.
    fs.rmSync(path.join(paths.stateDir, 'work'), { recursive: true, force: true });
    return work(hasWaited);
  };
  return withLock(path.join(paths.stateDir, 'run'), cleanThenWork, { signal: io.signal, onWait });
}
