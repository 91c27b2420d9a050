import fs from 'node:fs';
import path from 'node:path';

import { DISK, type FileSource } from '../lib/fs/file-source.ts';
import { readText } from '../lib/fs/files.ts';
import type { GitContext } from '../lib/git/git.ts';
import { withoutBom } from '../lib/text.ts';
import { GitTree } from '../project/git-tree.ts';
import { listFiles } from '../project/list-files.ts';

/** One version of the project: a commit, or the work tree. Paths are from its root. */
export interface ProjectVersion {
  readonly files: ReadonlySet<string>;
  /** Reads many files at once, so that `text` can return them. Absent files are skipped. */
  load(files: Iterable<string>): Promise<void>;
  /** Returns a loaded file's text, with `\n` line endings. A symbolic link's text is its target, as in git. */
  text(file: string): string | undefined;
  /** Runs work that reads any file it likes, as the planner does. The work may run more than once. */
  read<T>(work: (source: FileSource) => Promise<T>): Promise<T>;
}

/** A larger file without an extension is a compiled program, not a script. */
const MAX_SCRIPT_BYTES = 1024 * 1024;

function versionOf(
  files: ReadonlySet<string>,
  readAll: (files: string[]) => Promise<string[]>,
  read: ProjectVersion['read'],
): ProjectVersion {
  const texts = new Map<string, string>();
  return {
    files,
    read,
    text: (file) => texts.get(file),
    async load(wanted) {
      const unread = [...new Set(wanted)].filter((file) => files.has(file) && !texts.has(file));
      for (const [index, text] of (await readAll(unread)).entries()) {
        texts.set(unread[index] ?? '', withoutBom(text).replaceAll(/\r\n?/g, '\n'));
      }
    },
  };
}

export function gitVersion(tree: GitTree): ProjectVersion {
  return versionOf(
    tree.files,
    (files) => tree.blobsOf(files),
    (work) => tree.read(work),
  );
}

function readEntry(file: string): string {
  const entry = fs.lstatSync(file, { throwIfNoEntry: false });
  if (entry?.isSymbolicLink()) return fs.readlinkSync(file);
  if (!entry?.isFile() || (path.extname(file) === '' && entry.size > MAX_SCRIPT_BYTES)) return '';
  return readText(file) ?? '';
}

export async function workTreeVersion(context: GitContext): Promise<ProjectVersion> {
  const readAll = async (files: string[]): Promise<string[]> =>
    files.map((file) => readEntry(path.join(context.cwd, file)));
  return versionOf(new Set(await listFiles(context)), readAll, (work) => work(DISK));
}
