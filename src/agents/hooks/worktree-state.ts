import { Snapshot } from '../../cache/snapshot.ts';
import { digestOf } from '../../lib/digest.ts';
import type { GitContext } from '../../lib/git/git.ts';
import { resolveRunPaths } from '../../project/run-paths.ts';

export interface WorktreeState {
  /** Changes when any file that git does not ignore changes, by whatever means, and not when one is only committed. */
  readonly digest: string;
  readonly snapshot: Snapshot;
}

/** Reads the current state of the work tree. It starts no git when nothing changed since the last snapshot. */
export async function readWorktreeState({ cwd, env, signal }: GitContext): Promise<WorktreeState> {
  // The environment is left empty, so that a reviewer's `CHECKRIDE_OUT` cannot move the output directory.
  const snapshot = await Snapshot.take(resolveRunPaths({ cwd, env: {} }), { env, signal });
  const digest = await snapshot.memo('visible files', async () =>
    digestOf(JSON.stringify([...snapshot.fingerprints()])),
  );
  snapshot.save();
  return { digest, snapshot };
}
