import { randomUUID } from 'node:crypto';
import path from 'node:path';

import { DISK, type FileSource } from '../lib/fs/file-source.ts';
import { changesSince } from '../lib/git/changes.ts';
import { git, type GitContext, nulSeparated, runGit } from '../lib/git/git.ts';
import { withoutBom } from '../lib/text.ts';
import { UserError } from '../model/errors.ts';

const BATCH_SIZE = 500;
const LINK_MODE = '120000';

/** Git lacks a file's content, so nothing is known of what the tree held. */
export class UnreadableTree extends UserError {}

interface TreeEntry {
  readonly id: string;
  readonly isLink: boolean;
}

async function readBlobs(context: GitContext, ids: readonly string[]): Promise<string[]> {
  // The output is decoded as text, so git's byte counts could not split it.
  const marker = randomUUID();
  const { exitCode, stdout } = await runGit(context, ['cat-file', `--batch=${marker}`], `${ids.join('\n')}\n`);
  const blobs = stdout.split(`${marker}\n`).slice(1);
  if (exitCode === 0 && blobs.length === ids.length) return blobs.map((blob) => blob.slice(0, -1));
  throw new UnreadableTree('git cannot read some files of the base. Fetch them: a partial clone needs "git backfill".');
}

/**
 * The project as a commit or a tree has it. Only a file that differs from the work tree is read from git. Any other is
 * read from disk, and so are those that git does not track, such as installed packages.
 */
export class GitTree implements FileSource {
  /** The tree's files, from the project root. */
  readonly files: ReadonlySet<string>;
  /** The files that the work tree has added, edited or deleted, from the project root. */
  readonly differing: ReadonlySet<string>;
  readonly #context: GitContext;
  readonly #entries: ReadonlyMap<string, TreeEntry>;
  readonly #blobs = new Map<string, string>();
  /** The files that were asked for before they were loaded. */
  readonly #missed = new Set<string>();

  private constructor(context: GitContext, entries: ReadonlyMap<string, TreeEntry>, differing: readonly string[]) {
    this.#context = context;
    this.#entries = entries;
    this.files = new Set(entries.keys());
    this.differing = new Set(differing);
  }

  /** `context.cwd` is the project root. */
  static async open(context: GitContext, tree: string): Promise<GitTree> {
    const [listing, changes] = await Promise.all([
      git(context, 'ls-tree', '-r', '-z', tree),
      changesSince(context, tree),
    ]);
    const entries = new Map<string, TreeEntry>();
    for (const line of nulSeparated(listing)) {
      const [, mode, id, file] = /^(\d+) blob (\w+)\t(.+)$/s.exec(line) ?? [];
      if (id && file) entries.set(file, { id, isLink: mode === LINK_MODE });
    }
    return new GitTree(
      context,
      entries,
      changes.map(({ file }) => file),
    );
  }

  /** Reads files from git, by their paths from the project root. A link's content is its target. */
  async blobsOf(names: readonly string[]): Promise<string[]> {
    const unread = names.filter((name) => !this.#blobs.has(name));
    while (unread.length > 0) {
      const batch = unread.splice(0, BATCH_SIZE);
      const ids = batch.map((name) => this.#entries.get(name)?.id ?? '');
      // oxlint-disable-next-line no-await-in-loop -- batches bound what git prints at once
      const blobs = await readBlobs(this.#context, ids);
      for (const [index, name] of batch.entries()) this.#blobs.set(name, blobs[index] ?? '');
    }
    return names.map((name) => this.#blobs.get(name) ?? '');
  }

  /**
   * Runs work that reads this tree. Its reads are synchronous and git is not, so a file that is not loaded yet reads
   * as empty. The result is then thrown away, and the work runs again with that file. It must have no side effects.
   */
  async read<T>(work: (source: FileSource) => Promise<T>): Promise<T> {
    const attempt = work(this);
    await Promise.allSettled([attempt]);
    if (this.#missed.size === 0) return attempt;
    const missed = [...this.#missed];
    this.#missed.clear();
    await this.blobsOf(missed);
    return this.read(work);
  }

  has(file: string): boolean {
    const name = this.#nameOf(file);
    return this.differing.has(name) ? this.files.has(name) : DISK.has(file);
  }

  isFile(file: string): boolean {
    const name = this.#nameOf(this.realPath(file));
    return this.differing.has(name) ? this.files.has(name) : DISK.isFile(this.realPath(file));
  }

  isDirectory(file: string): boolean {
    return DISK.isDirectory(file) || this.#differingUnder(file).length > 0;
  }

  list(directory: string): string[] {
    const names = this.#differingUnder(directory).map((rest) => rest.split('/')[0] ?? '');
    return [...new Set([...DISK.list(directory), ...names])].toSorted();
  }

  readText(file: string, limit?: number): string | undefined {
    const real = this.realPath(file);
    const name = this.#nameOf(real);
    if (!this.differing.has(name)) return DISK.readText(real, limit);
    return this.files.has(name) ? withoutBom(this.#blobOf(name)) : undefined;
  }

  readStart(file: string, length: number): string {
    const real = this.realPath(file);
    const name = this.#nameOf(real);
    return this.differing.has(name) ? this.#blobOf(name).slice(0, length) : DISK.readStart(real, length);
  }

  realPath(file: string): string {
    const name = this.#nameOf(file);
    if (!this.differing.has(name)) return DISK.realPath(file);
    return this.#entries.get(name)?.isLink ? path.resolve(path.dirname(file), this.#blobOf(name)) : file;
  }

  #nameOf(file: string): string {
    return path.relative(this.#context.cwd, file);
  }

  #blobOf(name: string): string {
    if (!this.#blobs.has(name)) this.#missed.add(name);
    return this.#blobs.get(name) ?? '';
  }

  /** Lists the tree's files under a directory that the work tree has edited or deleted, relative to that directory. */
  #differingUnder(directory: string): string[] {
    const prefix = directory === this.#context.cwd ? '' : `${this.#nameOf(directory)}/`;
    const under = [...this.differing].filter((name) => name.startsWith(prefix) && this.files.has(name));
    return under.map((name) => name.slice(prefix.length));
  }
}
