import { Snapshot } from '../../cache/snapshot.ts';
import { digestOf } from '../../lib/digest.ts';
import type { GitContext } from '../../lib/git/git.ts';
import { resolveRunPaths } from '../../project/run-paths.ts';

export interface WorktreeState {
  /** Changes when any file that git does not ignore changes, by whatever means, and not when one is only committed. */
  readonly digest: string;
  readonly snapshot: Snapshot;
}

/** The project as it is now. When nothing changed since the last look or run, this starts no git. */
export async function readWorktreeState({ cwd, env, signal }: GitContext): Promise<WorktreeState> {
  // No variables, so that a reviewer's cannot move it.
  const snapshot = await Snapshot.take(resolveRunPaths({ cwd, env: {} }), { env, signal });
  const digest = await snapshot.memo('visible files', async () =>
    digestOf(JSON.stringify([...snapshot.fingerprints()])),
  );
  snapshot.save();
  return { digest, snapshot };
}
