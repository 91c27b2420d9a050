import fs from 'node:fs';
import path from 'node:path';

import { isDirectory, isFile, realPath } from '../../lib/fs/files.ts';
import { ancestorsOf } from '../../lib/fs/paths.ts';
import { findGitRoot, findRoot, repositoryOf } from '../../project/root.ts';
import { HOOK_SCRIPT } from '../names.ts';

/** The nearest directory, from `directory` up, that has our hooks. */
export function hookedProjectAt(directory: string): string | undefined {
  return ancestorsOf(directory).find((candidate) => isFile(path.join(candidate, HOOK_SCRIPT)));
}

/**
 * Finds the project that a hook is about. That is `scriptProject`, which holds the script that fired, unless the agent
 * works in another worktree of the same repository: then it is that worktree's copy of the project.
 */
export function projectFor(cwd: string, scriptProject: string | undefined): string {
  const realCwd = realPath(cwd);
  if (scriptProject === undefined) return findRoot(realCwd);
  const scriptGitRoot = findGitRoot(scriptProject);
  if (scriptGitRoot === undefined) return scriptProject;
  const gitRoots = ancestorsOf(realCwd).filter((directory) => fs.existsSync(path.join(directory, '.git')));
  const worktree = gitRoots.find((gitRoot) => repositoryOf(gitRoot) === repositoryOf(scriptGitRoot));
  const projectInWorktree = worktree && path.join(worktree, path.relative(scriptGitRoot, scriptProject));
  return projectInWorktree && isDirectory(projectInWorktree) ? projectInWorktree : scriptProject;
}
