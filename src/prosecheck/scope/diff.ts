import fs from 'node:fs';
import path from 'node:path';

import { entryAt } from '../../lib/fs/files.ts';
import { withoutFilters } from '../../lib/git/changes.ts';
import { git, type GitContext, nulSeparated } from '../../lib/git/git.ts';
import { UserError } from '../../model/errors.ts';
import { gitOnFiles } from './fingerprints.ts';

const MAX_DIFF_CHARACTERS = 16 * 1024 * 1024;
const MAX_NEW_FILE_BYTES = 1024 * 1024;

const DIFF = [
  'diff',
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--relative',
  '--src-prefix=a/',
  '--dst-prefix=b/',
];

function bodyOfNewFile(file: string): string {
  const stats = entryAt(file);
  if (stats?.isSymbolicLink()) return `A link to ${fs.readlinkSync(file)}`;
  if (!stats?.isFile()) return 'A directory';
  if (stats.size > MAX_NEW_FILE_BYTES) return `A file of ${stats.size} bytes, too large to show: read it`;
  const text = fs.readFileSync(file, 'utf8');
  if (text.includes('\0')) return 'A binary file';
  const lines = text.replace(/\n$/, '').split('\n');
  return `@@ -0,0 +1,${lines.length} @@\n+${lines.join('\n+')}`;
}

/**
 * Returns a function that gives the unified diff of some files since `commit`. It writes the diff of an untracked file
 * itself, since git shows nothing for one.
 */
export async function createDiffer(
  context: GitContext,
  commit: string,
): Promise<(files: readonly string[]) => Promise<string>> {
  const [noFilters, others] = await Promise.all([
    withoutFilters(context),
    git(context, 'ls-files', '--others', '--exclude-standard', '-z'),
  ]);
  const untracked = new Set(nulSeparated(others));
  const compute = async (files: readonly string[]): Promise<string> => {
    const tracked = files.filter((file) => !untracked.has(file));
    let diff = await gitOnFiles(context, [...noFilters, ...DIFF, commit], tracked);
    for (const file of files.filter((name) => untracked.has(name))) {
      if (diff.length > MAX_DIFF_CHARACTERS) break;
      diff += `diff --git a/${file} b/${file}\n--- /dev/null\n+++ b/${file}\n${bodyOfNewFile(path.join(context.cwd, file))}\n`;
    }
    if (diff.length <= MAX_DIFF_CHARACTERS) return diff;
    throw new UserError(
      `The diff is larger than the limit of ${MAX_DIFF_CHARACTERS / 1024 / 1024} MB. Put generated files in "globalIgnore", or pass a nearer --ref.`,
    );
  };
  // Rules often share a scope. Only the latest diff is kept, since each may be as large as the limit.
  let latest: { key: string; diff: Promise<string> } | undefined;
  return (files) => {
    const key = files.join('\0');
    if (latest?.key !== key) latest = { key, diff: compute(files) };
    return latest.diff;
  };
}
