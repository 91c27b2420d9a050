import path from 'node:path';

import { stampFrom, statOf } from '../lib/fs/files.ts';
import { UserError } from '../model/errors.ts';
import { RUNTIME_DIR } from '../model/names.ts';

/**
 * Call this before reading the project, and call its result after planning. The result throws if another `init` or
 * `upgrade` wrote to the runtime's directory in between, because the plan would mistake that command's files for the
 * user's.
 */
export function watchForConcurrentWrites(root: string): () => void {
  const stamp = (): string => stampFrom(statOf(path.join(root, RUNTIME_DIR)));
  const before = stamp();
  return () => {
    if (stamp() === before) return;
    throw new UserError(`${RUNTIME_DIR} changed while checkride was working. Run the command again.`);
  };
}
