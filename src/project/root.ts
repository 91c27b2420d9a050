import fs from 'node:fs';
import path from 'node:path';

import { isFile, realPath } from '../lib/fs/files.ts';
import { ancestorsOf } from '../lib/fs/paths.ts';
import { ALL_LOCKFILES } from '../model/lockfiles.ts';
import { CONFIG_FILE } from '../model/names.ts';

/** Files that mark the top of a project, the surest first. */
const ROOT_MARKERS: readonly (readonly string[])[] = [
  [CONFIG_FILE],
  ['pnpm-workspace.yaml', 'go.work', ...ALL_LOCKFILES],
  ['package.json', 'go.mod', 'Cargo.toml', 'pyproject.toml', 'setup.py', 'setup.cfg'],
  ['.git'],
];

const holds = (directory: string, name: string): boolean => fs.existsSync(path.join(directory, name));

/** The top of the git work tree that holds `cwd`, found without starting git. */
export function findGitRoot(cwd: string): string | undefined {
  return ancestorsOf(cwd).find((directory) => holds(directory, '.git'));
}

/** The git directory of a work tree, found without starting git. */
export function gitDirOf(gitRoot: string): string {
  const dotGit = path.join(gitRoot, '.git');
  // In a worktree or a submodule, `.git` is a file that names the directory.
  const linked = isFile(dotGit) ? /^gitdir: (.+)/.exec(fs.readFileSync(dotGit, 'utf8'))?.[1] : undefined;
  return path.resolve(gitRoot, linked ?? '.git');
}

/** Returns the git directory that all the worktrees of one repository share. */
export function repositoryOf(gitRoot: string): string {
  const gitDir = realPath(gitDirOf(gitRoot));
  return isFile(path.join(gitDir, 'commondir')) ? path.resolve(gitDir, '../..') : gitDir;
}

/** Returns the top of the checkout that holds a project: its git work tree, or else its root. */
export function checkoutOf(root: string): string {
  return findGitRoot(root) ?? root;
}

/** The project that `cwd` belongs to. The search never leaves the git repository. */
export function findRoot(cwd: string): string {
  const ancestors = ancestorsOf(cwd);
  const gitRoot = findGitRoot(cwd);
  const within = gitRoot === undefined ? ancestors : ancestors.slice(0, ancestors.indexOf(gitRoot) + 1);
  for (const names of ROOT_MARKERS) {
    const found = within.find((directory) => names.some((name) => holds(directory, name)));
    if (found !== undefined) return found;
  }
  return cwd;
}
