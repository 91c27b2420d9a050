import path from 'node:path';

import { readText } from '../lib/fs/files.ts';
import { fileAtCommit, type GitContext, resolveCommit } from '../lib/git/git.ts';
import { UserError } from '../model/errors.ts';
import { BASELINE_FILE } from '../model/names.ts';
import { type Baseline, NO_BASELINE } from './entry.ts';
import { DamagedBaseline, parseBaseline } from './format.ts';

export const RECOVER_ADVICE = 'Run "checkride recover" to mend it without adding debt.';

export function readBaselineText(root: string): string | undefined {
  return readText(path.join(root, BASELINE_FILE));
}

/** Parses the text. A missing file is an empty baseline, and a damaged one throws a `UserError`. */
export async function parseOrThrow(text: string | undefined): Promise<Baseline> {
  try {
    return text === undefined ? NO_BASELINE : await parseBaseline(text);
  } catch (error) {
    throw error instanceof DamagedBaseline ? new UserError(`${error.message} ${RECOVER_ADVICE}`) : error;
  }
}

/** Parses the text, or returns `undefined` if the file is missing or damaged. */
export async function parseIfValid(text: string | undefined): Promise<Baseline | undefined> {
  try {
    return text === undefined ? undefined : await parseBaseline(text);
  } catch (error) {
    if (error instanceof DamagedBaseline) return undefined;
    throw error;
  }
}

/** Reads the baseline at a commit. A missing or damaged file counts as empty. */
export async function baselineAtCommit(context: GitContext, commit: string): Promise<Baseline> {
  return (await parseIfValid(await fileAtCommit(context, commit, BASELINE_FILE))) ?? NO_BASELINE;
}

/** Reads the baseline at a ref that the user named. An unknown ref or a damaged file throws a `UserError`. */
export async function baselineAtRef(
  context: GitContext,
  ref: string,
): Promise<{ sha: string; baseline: Baseline | undefined }> {
  const sha = await resolveCommit(context, ref);
  if (sha === undefined) {
    throw new UserError(
      `Cannot find the commit "${ref}". Commit or fetch it first; a shallow clone needs "git fetch --unshallow".`,
    );
  }
  const text = await fileAtCommit(context, sha, BASELINE_FILE);
  try {
    return { sha, baseline: text === undefined ? undefined : await parseBaseline(text, `${BASELINE_FILE} at ${ref}`) };
  } catch (error) {
    throw error instanceof DamagedBaseline ? new UserError(`${error.message} Name another commit.`) : error;
  }
}
