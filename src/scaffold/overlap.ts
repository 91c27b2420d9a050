import path from 'node:path';

import { stampFrom, statOf } from '../lib/fs/files.ts';
import { UserError } from '../model/errors.ts';
import { RUNTIME_DIR } from '../model/names.ts';

/**
 * A plan that was made while another `init` or `upgrade` wrote would take that one's files for the user's own. Each of
 * them writes in the runtime's directory. Call this before reading the project, and what it gives after planning.
 */
export function watchForOverlap(root: string): () => void {
  const stamp = (): string => stampFrom(statOf(path.join(root, RUNTIME_DIR)));
  const before = stamp();
  return () => {
    if (stamp() === before) return;
    throw new UserError(`${RUNTIME_DIR} changed while checkride was working. Run the command again.`);
  };
}
