import fs from 'node:fs';
import path from 'node:path';

import { statOf, temporaryBeside } from '../lib/fs/files.ts';
import { withoutFilters } from '../lib/git/changes.ts';
import { type GitContext, nulSeparated, runGit, tryGit } from '../lib/git/git.ts';
import { BASELINE_FILE, OUT_DIR } from '../model/names.ts';
import { findGitRoot, gitDirOf } from './root.ts';

/** Anything larger is data, which the guard does not read and git should not be made to store. */
const MAX_STORED_BYTES = 4 * 1024 * 1024;

function isWorthStoring(root: string, file: string): boolean {
  if (file.endsWith('/') || file.startsWith(`${OUT_DIR}/`) || /(^|\/)node_modules\//.test(file)) return false;
  return file === BASELINE_FILE || (statOf(path.join(root, file))?.size ?? 0) <= MAX_STORED_BYTES;
}

/**
 * Stores the work tree, untracked files included, as a git tree, and returns its id. It works on a copy of the index,
 * so the user's index and refs stay as they are.
 */
export async function storeWorkTree(context: GitContext): Promise<string | undefined> {
  const gitRoot = findGitRoot(context.cwd);
  if (gitRoot === undefined) return undefined;
  const index = path.join(gitDirOf(gitRoot), 'index');
  const scratch = { ...context, indexFile: temporaryBeside(index) };
  // The copy keeps its timestamps, because git trusts an entry's cached stat only when it is older than the index.
  if (statOf(index)) fs.cpSync(index, scratch.indexFile, { preserveTimestamps: true });
  try {
    const settings = [...(await withoutFilters(context)), '-c', 'core.splitIndex=false', '-c', 'core.safecrlf=false'];
    const listed = await tryGit(scratch, ...settings, 'ls-files', '-z', '--modified', '--others', '--exclude-standard');
    const files = nulSeparated(listed ?? '').filter((file) => isWorthStoring(context.cwd, file));
    const update = [...settings, 'update-index', '--add', '--remove', '--replace', '-z', '--stdin'];
    const isStaged = files.length === 0 || (await runGit(scratch, update, `${files.join('\0')}\0`)).exitCode === 0;
    return isStaged ? (await tryGit(scratch, ...settings, 'write-tree'))?.trim() : undefined;
  } finally {
    fs.rmSync(scratch.indexFile, { force: true });
  }
}
