import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

import { readText } from '../lib/fs/files.ts';
import { git, type GitContext, nulSeparated, runGit } from '../lib/git/git.ts';
import { withoutBom } from '../lib/text.ts';
import { UserError } from '../model/errors.ts';
import { listFiles } from '../project/list-files.ts';

/** The project at one moment. Paths are from its root. */
export interface ProjectVersion {
  readonly files: ReadonlySet<string>;
  /** Reads many files at once, so that `text` can give them. Absent files are passed over. */
  load(files: Iterable<string>): Promise<void>;
  /** A loaded file's text, with plain line ends. A symbolic link's text is its target, as in git. */
  text(file: string): string | undefined;
}

const BATCH_SIZE = 500;

/** A larger file without an extension is a compiled program, not a script. */
const MAX_SCRIPT_BYTES = 1024 * 1024;

function snapshotOf(files: ReadonlySet<string>, read: (files: string[]) => Promise<string[]>): ProjectVersion {
  const texts = new Map<string, string>();
  return {
    files,
    text: (file) => texts.get(file),
    async load(wanted) {
      const unread = [...new Set(wanted)].filter((file) => files.has(file) && !texts.has(file));
      while (unread.length > 0) {
        const batch = unread.splice(0, BATCH_SIZE);
        // oxlint-disable-next-line no-await-in-loop -- batches bound what git prints at once
        for (const [index, text] of (await read(batch)).entries()) {
          texts.set(batch[index] ?? '', withoutBom(text).replaceAll(/\r\n?/g, '\n'));
        }
      }
    },
  };
}

async function readBlobs(context: GitContext, ids: readonly string[]): Promise<string[]> {
  // The output is decoded as text, so git's byte counts could not split it.
  const marker = randomUUID();
  const { exitCode, stdout } = await runGit(context, ['cat-file', `--batch=${marker}`], `${ids.join('\n')}\n`);
  const blobs = stdout.split(`${marker}\n`).slice(1);
  if (exitCode === 0 && blobs.length === ids.length) return blobs.map((blob) => blob.slice(0, -1));
  throw new UserError('git cannot read some files of the base. Fetch them: a partial clone needs "git backfill".');
}

/** `tree` is a commit or a tree. */
export async function treeSnapshot(context: GitContext, tree: string): Promise<ProjectVersion> {
  const ids = new Map<string, string>();
  for (const entry of nulSeparated(await git(context, 'ls-tree', '-r', '-z', tree))) {
    const [, id, file] = /^\d+ blob (\w+)\t(.+)$/s.exec(entry) ?? [];
    if (id && file) ids.set(file, id);
  }
  const idsOf = (files: string[]): string[] => files.map((file) => ids.get(file) ?? '');
  return snapshotOf(new Set(ids.keys()), (files) => readBlobs(context, idsOf(files)));
}

function readEntry(file: string): string {
  const entry = fs.lstatSync(file, { throwIfNoEntry: false });
  if (entry?.isSymbolicLink()) return fs.readlinkSync(file);
  if (!entry?.isFile() || (path.extname(file) === '' && entry.size > MAX_SCRIPT_BYTES)) return '';
  return readText(file) ?? '';
}

export async function workTreeSnapshot(context: GitContext): Promise<ProjectVersion> {
  const read = async (files: string[]): Promise<string[]> =>
    files.map((file) => readEntry(path.join(context.cwd, file)));
  return snapshotOf(new Set(await listFiles(context)), read);
}
