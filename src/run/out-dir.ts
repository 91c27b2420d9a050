import path from 'node:path';

import { entryAt, isDirectory, realPath, statOf } from '../lib/fs/files.ts';
import { entriesOf } from '../lib/fs/lenient.ts';
import { isInside } from '../lib/fs/paths.ts';
import { UserError } from '../model/errors.ts';
import { isSlot } from '../model/slots.ts';
import type { RunPaths } from '../project/run-paths.ts';
import { ARTIFACT_ENDING, checksOfLastRun, DIGEST_FILE } from '../report/artifacts.ts';

const PLACEHOLDER = /^\.(gitignore|gitkeep|keep|DS_Store)$/;

/** Whether a run could delete or replace the file. An empty one is no loss: a shell's redirection may have made it. */
function isInTheWay(file: string): boolean {
  const name = path.basename(file);
  if (!isDirectory(file)) return (name === DIGEST_FILE || ARTIFACT_ENDING.test(name)) && Boolean(statOf(file)?.size);
  const isArtifact = (inner: string): boolean =>
    ARTIFACT_ENDING.test(inner) && isSlot(inner.replace(ARTIFACT_ENDING, ''));
  return name === 'coverage' || entriesOf(file).some((entry) => isArtifact(entry.name));
}

/** Refuses an output directory that no run has used, and where results would harm what is there. */
export function assertOutDirIsFree({ root, outDir, stateDir, configFile, defaultsFile }: RunPaths): void {
  if (!entryAt(outDir)) return;
  if (!isDirectory(outDir)) throw new UserError(`${outDir} is not a directory. Move it away, or pass --out <dir>.`);
  if (checksOfLastRun(outDir).some(({ name }) => name !== '')) return;
  const directory = realPath(outDir);
  // The cache does not watch the output directory, so no file of the project may be in it.
  const isInProject = isInside(root, directory);
  const foreign = entriesOf(directory)
    .map(({ name }) => path.join(directory, name))
    .filter((file) => file !== configFile && file !== defaultsFile)
    .find((file) => (isInProject ? !PLACEHOLDER.test(path.basename(file)) && statOf(file)?.size : isInTheWay(file)));
  // Another run may have started while we listed the directory. It makes the state directory before any result.
  if (foreign !== undefined && !isDirectory(stateDir)) {
    throw new UserError(
      `The results would go in ${outDir}, but ${foreign} is not checkride's. Pass --out with a directory of its own.`,
    );
  }
}
