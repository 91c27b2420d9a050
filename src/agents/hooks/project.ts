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
 * The project that a hook is about. `home` holds the script that fired, and `cwd` is where the agent stands: in another
 * worktree of that repository it is the same project there, and in a fixture, a submodule or elsewhere it is `home`.
 */
export function projectFor(cwd: string, home: string | undefined): string {
  const at = realPath(cwd);
  if (home === undefined) return findRoot(at);
  const homeTop = findGitRoot(home);
  if (homeTop === undefined) return home;
  const tops = ancestorsOf(at).filter((directory) => fs.existsSync(path.join(directory, '.git')));
  const worktree = tops.find((top) => repositoryOf(top) === repositoryOf(homeTop));
  const twin = worktree && path.join(worktree, path.relative(homeTop, home));
  return twin && isDirectory(twin) ? twin : home;
}
