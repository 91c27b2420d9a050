import fs from 'node:fs';
import path from 'node:path';

import { DIGEST_LENGTH, digestOf } from '../../lib/digest.ts';
import { statOf, writeAtomic } from '../../lib/fs/files.ts';
import { buildId } from '../../model/build.ts';
import { errorCode } from '../../model/errors.ts';
import { findGitRoot, repositoryOf } from '../../project/root.ts';
import { ensureOutDir, type RunPaths } from '../../project/run-paths.ts';

const ANCHOR = 'anchor';
const PREFIX = 'cache-';
const SHARED_DIRECTORY = 'checkride-cache';
/** A hook and a shell may run on different versions of Node, and two worktrees on different builds. */
const MAX_CACHES = 4;

export interface StoreLimits {
  readonly records: number;
  readonly bytes: number;
}

/** Ignores file system errors, because a cache that cannot be read or written must not fail the run. */
function ignoringFsErrors<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    return undefined;
  }
}

/** Opens the anchor for writing, which is the only sure way to learn whether a sandbox allows that. */
function openAnchor(parent: string, readOnly: boolean): fs.Stats | undefined {
  return ignoringFsErrors(() => {
    const file = path.join(parent, ANCHOR);
    if (!readOnly && !statOf(file)) fs.mkdirSync(parent, { recursive: true });
    const descriptor = fs.openSync(file, readOnly ? 'r+' : 'a');
    const stats = fs.fstatSync(descriptor);
    fs.closeSync(descriptor);
    return stats;
  });
}

/**
 * Keeps records on disk, each a checksum, a JSON header and any number of byte sections. The directory's name is
 * derived from its place and this build, so a cache that arrives by clone, archive or copy is never opened.
 */
export class Store {
  readonly directory: string;
  readonly #readOnly: boolean;

  private constructor(parent: string, anchor: fs.Stats | undefined, readOnly: boolean) {
    // The name includes the anchor's ctime, which copying changes, so a copied cache is ignored.
    const nameParts = [parent, anchor?.ino, anchor?.ctimeMs, buildId(), process.version];
    this.directory = path.join(parent, PREFIX + digestOf(nameParts.join('\0')));
    this.#readOnly = readOnly;
  }

  /** Opens the store of one checkout. A `readOnly` store writes nothing, as for `--list`. */
  static local({ outDir, stateDir }: Pick<RunPaths, 'outDir' | 'stateDir'>, readOnly: boolean = false): Store {
    if (!readOnly) ignoringFsErrors(() => ensureOutDir(outDir));
    return new Store(stateDir, openAnchor(stateDir, readOnly), readOnly);
  }

  /** Opens the store that the worktrees of a repository share, unless there is no repository or it is read-only. */
  static shared(root: string, readOnly: boolean = false): Store | undefined {
    const gitRoot = findGitRoot(root);
    const repository = gitRoot === undefined ? undefined : ignoringFsErrors(() => repositoryOf(gitRoot));
    if (repository === undefined || !statOf(path.join(repository, 'HEAD'))) return undefined;
    const parent = path.join(repository, SHARED_DIRECTORY);
    const anchor = openAnchor(parent, readOnly);
    return anchor && new Store(parent, anchor, readOnly);
  }

  /** Reads a record, unless it is missing or corrupt. `Header` is not validated, since this same build wrote it. */
  // oxlint-disable-next-line typescript/no-unnecessary-type-parameters
  read<Header>(name: string): { header: Header; sections: Buffer[] } | undefined {
    const bytes = ignoringFsErrors(() => fs.readFileSync(this.#pathOf(name)));
    if (!bytes) return undefined;
    const checksum = bytes.toString('latin1', 0, DIGEST_LENGTH);
    if (checksum !== digestOf(bytes.subarray(DIGEST_LENGTH))) return undefined;
    let end = bytes.indexOf('\n', DIGEST_LENGTH) + 1;
    const [writtenTo, header, lengths]: [string, Header, number[]] = JSON.parse(
      bytes.toString('utf8', DIGEST_LENGTH, end),
    );
    // A record that was copied or renamed belongs to another key.
    if (writtenTo !== this.#pathOf(name)) return undefined;
    const sections = lengths.map((length) => {
      end += length;
      return bytes.subarray(end - length, end);
    });
    return { header, sections };
  }

  /** Returns whether it was written. */
  write(name: string, header: unknown, sections: readonly Uint8Array[] = []): boolean {
    if (this.#readOnly) return false;
    const firstLine = JSON.stringify([this.#pathOf(name), header, sections.map(({ length }) => length)]);
    const record = Buffer.concat([Buffer.alloc(DIGEST_LENGTH), Buffer.from(`${firstLine}\n`), ...sections]);
    record.write(digestOf(record.subarray(DIGEST_LENGTH)), 'latin1');
    const isWritten = ignoringFsErrors(() => {
      // ext4 flushes a file to disk when it is renamed over another, which takes milliseconds.
      fs.rmSync(this.#pathOf(name), { force: true });
      writeAtomic(this.#pathOf(name), record);
      return true;
    });
    return isWritten ?? false;
  }

  has(name: string): boolean {
    return fs.existsSync(this.#pathOf(name));
  }

  remove(name: string): void {
    ignoringFsErrors(() => fs.rmSync(this.#pathOf(name), { force: true }));
  }

  /** Creates a directory for a tool's own cache, or returns `undefined` if it would not be writable. */
  subdirectory(name: string): string | undefined {
    const directory = this.#pathOf(name);
    return ignoringFsErrors(() => {
      fs.mkdirSync(directory, { recursive: true });
      fs.accessSync(directory, fs.constants.W_OK);
      return directory;
    });
  }

  /** Deletes the oldest caches of other builds, unneeded trees, and the oldest unneeded records over the limits. */
  prune(limits: StoreLimits, isNeeded: (name: string) => boolean): void {
    if (this.#readOnly) return;
    ignoringFsErrors(() => {
      const parent = path.dirname(this.directory);
      const others = fs
        .readdirSync(parent)
        .filter((name) => name.startsWith(PREFIX) && name !== path.basename(this.directory))
        .map((name) => path.join(parent, name))
        .toSorted((a, b) => fs.statSync(b).mtimeMs - fs.statSync(a).mtimeMs);
      for (const directory of others.slice(MAX_CACHES - 1)) fs.rmSync(directory, { recursive: true, force: true });

      const records = fs.readdirSync(this.directory).map((name) => ({ name, stats: fs.statSync(this.#pathOf(name)) }));
      const unneeded = records.filter(({ name, stats }) => stats.isFile() && !isNeeded(name));
      let bytes = 0;
      for (const [index, { name, stats }] of unneeded.toSorted((a, b) => b.stats.mtimeMs - a.stats.mtimeMs).entries()) {
        bytes += stats.size;
        if (index >= limits.records || bytes > limits.bytes || name.startsWith('tree-')) this.remove(name);
      }
    });
  }

  #pathOf(name: string): string {
    return `${this.directory}/${name}`;
  }
}
