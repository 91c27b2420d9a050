import path from 'node:path';

import { diskEntries } from '../lib/fs/disk-names.ts';
import { entryAt } from '../lib/fs/files.ts';
import { type GitContext, nulSeparated, tryGit } from '../lib/git/git.ts';
import { compareText } from '../lib/text.ts';
import { OUT_DIR } from '../model/names.ts';

const NEVER_LISTED = /(^|\/)(node_modules|\.git)\//;

async function candidates(context: GitContext): Promise<Iterable<string>> {
  const listed = await tryGit(context, 'ls-files', '--cached', '--others', '--exclude-standard', '-z');
  // Nothing is listed for a project inside a directory that some outer repository ignores.
  if (listed) return new Set(nulSeparated(listed));
  const { globby } = await import('globby');
  const ignore = ['**/node_modules', '**/.git'];
  const options = { cwd: context.cwd, dot: true, onlyFiles: false, followSymbolicLinks: false, markDirectories: true };
  const entries = await globby('**', { ...options, ignore, ignoreFiles: '**/.gitignore' });
  return entries.filter((entry) => !entry.endsWith('/'));
}

async function filesUnder(context: GitContext, known?: ReadonlySet<string>): Promise<string[]> {
  const files = new Set<string>();
  const nested: Promise<string[]>[] = [];
  const names = await candidates(context);
  const entryOf = diskEntries(context.cwd);
  for (const listed of names) {
    if (known?.has(listed)) {
      files.add(listed);
      continue;
    }
    const entry = NEVER_LISTED.test(listed) || listed.endsWith('/') ? undefined : entryOf(listed);
    if (!entry) continue;
    const { name, isDirectory } = entry;
    if (!isDirectory) files.add(name);
    else if (entryAt(path.join(context.cwd, name, '.git'))) {
      // Git lists a submodule as one entry. It adds a slash to an untracked repository, which is another checkout.
      const inner = filesUnder({ ...context, cwd: path.join(context.cwd, name) });
      nested.push(inner.then((inside) => inside.map((file) => path.posix.join(name, file))));
    }
  }
  return [...files, ...(await Promise.all(nested)).flat()];
}

/**
 * The project's files and links, from `cwd`, sorted: all that exist and that git does not ignore. Git is optional.
 * The `known` files are not looked for on disk.
 */
export async function listFiles(context: GitContext, known?: ReadonlySet<string>): Promise<string[]> {
  return (await filesUnder(context, known))
    .filter((file) => !`${file}/`.startsWith(`${OUT_DIR}/`))
    .toSorted(compareText);
}
