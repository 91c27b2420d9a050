import fs from 'node:fs';
import path from 'node:path';

import { ancestorsOf } from '../lib/fs/paths.ts';
import type { Env } from '../model/io.ts';
import { findGitRoot, gitDirOf, repositoryOf } from '../project/root.ts';

/** Paths that prosecheck owns, from the project root. */
export const PROSECHECK_DIR = '.prosecheck';
export const SHARED_SETTINGS_FILE = '.prosecheck/config.json';
export const LOCAL_SETTINGS_FILE = '.prosecheck/config.local.json';
export const LAST_RUN_FILE = '.prosecheck/last-user-run';
const WORKING_DIR = '.prosecheck/working';
export const RULES_FILE = 'RULES.md';

/** The nearest directory that holds `.prosecheck/`, or else the top of the git repository. */
export function findProject(cwd: string): string | undefined {
  const gitRoot = findGitRoot(cwd);
  return ancestorsOf(cwd).find(
    (directory) => directory === gitRoot || fs.existsSync(path.join(directory, PROSECHECK_DIR)),
  );
}

export function projectRoot(cwd: string): string {
  return findProject(cwd) ?? cwd;
}

/** Creates the scratch directory in the work tree. It hides itself from git. */
export function workingDir(root: string): string {
  const directory = path.join(root, WORKING_DIR);
  fs.mkdirSync(directory, { recursive: true });
  fs.writeFileSync(path.join(directory, '.gitignore'), '*\n');
  return directory;
}

/**
 * Returns the directory for passes and reminder counters. It is inside git's own directory, so that a commit cannot
 * plant a pass, and no file watcher or cache sees it change.
 */
export function stateDir(root: string, env: Env): string {
  const chosen = env['PROSECHECK_STATE_DIR'];
  if (chosen) return path.resolve(root, chosen);
  const gitRoot = findGitRoot(root);
  if (gitRoot === undefined) return workingDir(root);
  return path.join(gitDirOf(gitRoot), 'prosecheck', encodeURIComponent(path.relative(gitRoot, root)));
}

/** Whether two directories are in one repository, perhaps in two of its worktrees. */
export function isSameRepository(left: string, right: string): boolean {
  const [first, second] = [left, right].map((directory) => {
    const gitRoot = findGitRoot(directory);
    return gitRoot && repositoryOf(gitRoot);
  });
  return first === second;
}
