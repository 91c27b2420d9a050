import { digestOf } from '../../lib/digest.ts';
import type { Io } from '../../model/io.ts';
import { listFiles } from '../../project/list-files.ts';
import { findGitRoot } from '../../project/root.ts';

/** The files that git does not ignore. */
export interface Listing {
  /** Where a scan starts. */
  readonly checkout: string;
  /** The project's files, from its root. */
  readonly own: readonly string[];
  /** For a project below the top of its checkout, every file from there. */
  readonly others: readonly string[];
  readonly digest: string;
}

/** A project can import from the rest of its repository, unless that is a home directory that is kept in git. */
export async function listingAt(
  root: string,
  { env, signal }: Pick<Io, 'env' | 'signal'>,
  known: readonly string[] = [],
): Promise<Listing> {
  const gitRoot = findGitRoot(root);
  const checkout = gitRoot === undefined || gitRoot === env['HOME'] ? root : gitRoot;
  const [own, others] = await Promise.all([
    listFiles({ env, signal, cwd: root }, new Set(known)),
    checkout === root ? [] : listFiles({ env, signal, cwd: checkout }),
  ]);
  return { checkout, own, others, digest: digestOf([...own, '', ...others].join('\0')) };
}
