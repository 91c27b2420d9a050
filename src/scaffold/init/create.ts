import path from 'node:path';

import { isFile } from '../../lib/fs/files.ts';
import { runGit, tryGit } from '../../lib/git/git.ts';
import type { Creation, FileChange } from '../../model/creation.ts';
import type { Io } from '../../model/io.ts';
import { MANIFEST_FILE } from '../../model/names.ts';
import { findGitRoot } from '../../project/root.ts';
import { writeCreation } from '../../project/writer.ts';
import { removeMarker } from '../unfinished-marker.ts';
import { UNFINISHED_FILE } from './directory.ts';

function markerFor({ root, files }: Creation): FileChange[] {
  const manifest = files.find((file) => file.path === MANIFEST_FILE);
  if (manifest?.action !== 'create' || isFile(path.join(root, UNFINISHED_FILE))) return [];
  return [{ ...manifest, path: UNFINISHED_FILE }];
}

async function startRepository(root: string, io: Io): Promise<void> {
  const context = { cwd: root, env: io.env, signal: io.signal };
  const branch = (await tryGit(context, 'config', 'init.defaultBranch'))?.trim() || 'main';
  const { exitCode, failure, stderr } = await runGit(context, [
    '-c',
    `init.defaultBranch=${branch}`,
    'init',
    '--quiet',
  ]);
  if (exitCode !== 0) io.stderr.write(`"git init" failed (${failure?.message ?? stderr.trim()}). Run it yourself.\n`);
}

/**
 * Writes a new project and runs `git init`. A marker file is written first and removed last, so that a killed run can
 * be finished.
 */
export async function createProject(creation: Creation, io: Io): Promise<void> {
  const { root } = creation;
  writeCreation({ root, files: [...markerFor(creation), ...creation.files] });
  if (findGitRoot(root) === undefined) await startRepository(root, io);
  removeMarker(root, UNFINISHED_FILE);
}
