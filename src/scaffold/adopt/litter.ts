import path from 'node:path';

import { type GitContext, runGit } from '../../lib/git/git.ts';
import type { Install } from '../../model/install.ts';
import { PACKAGE_MANAGERS } from '../../model/slots.ts';
import type { Draft } from '../../project/draft.ts';
import { withMissingLines } from '../merge/add-missing.ts';
import type { InitOptions } from '../options.ts';

const NOT_IGNORED = 1;

/** Adds to `.gitignore` whatever the installs will leave that git would list as untracked. */
export async function ignoreLitter(
  draft: Draft,
  installs: readonly Install[],
  { install }: InitOptions,
  context: GitContext,
): Promise<void> {
  // The package manager's install is the user's own habit, unless we run it.
  const ours = installs.filter(({ tool }) => install === true || !PACKAGE_MANAGERS.some((name) => name === tool));
  const candidates = ours.flatMap(({ directory, leaves = [] }) =>
    leaves.map(async (line) => {
      const sample = `./${path.posix.join(directory, line.replace('*', 'a'))}`;
      // The user's global ignore file does not reach other clones.
      const { exitCode } = await runGit(context, ['-c', 'core.excludesFile=/dev/null', 'check-ignore', sample]);
      return exitCode === NOT_IGNORED ? [line] : [];
    }),
  );
  const lines = new Set((await Promise.all(candidates)).flat());
  if (lines.size > 0) draft.edit('.gitignore', (text = '') => withMissingLines(text, [...lines].join('\n')));
}
