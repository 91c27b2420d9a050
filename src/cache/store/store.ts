import fs from 'node:fs';
import path from 'node:path';

import { DIGEST_LENGTH, digestOf } from '../../lib/digest.ts';
import { statOf, writeAtomic } from '../../lib/fs/files.ts';
import { buildId } from '../../model/build.ts';
import { errorCode } from '../../model/errors.ts';
import { ensureOutDir, type RunPaths } from '../../project/run-paths.ts';

const ANCHOR = 'anchor';
const PREFIX = 'cache-';
const MAX_RECORDS = 400;
const MAX_BYTES = 256 * 1024 * 1024;

/** Ignores file system errors, because a cache that cannot be read or written must not fail the run. */
function ignoringFsErrors<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    return undefined;
  }
}

/**
 * Keeps records on disk, each a checksum, a JSON header and any number of byte sections. The directory's name is
 * derived from this checkout and this build, so a cache that arrives by clone, archive or copy is never opened.
 */
export class Store {
  readonly directory: string;
  readonly #readOnly: boolean;

  /** A `readOnly` store writes nothing, as for `--list`. */
  constructor({ root, outDir, stateDir }: Pick<RunPaths, 'root' | 'outDir' | 'stateDir'>, readOnly: boolean = false) {
    const anchorFile = path.join(stateDir, ANCHOR);
    const anchor = ignoringFsErrors(() => {
      if (!readOnly && !statOf(anchorFile)) {
        ensureOutDir(outDir);
        fs.mkdirSync(stateDir, { recursive: true });
        fs.closeSync(fs.openSync(anchorFile, 'a'));
      }
      return statOf(anchorFile);
    });
    // The name includes the anchor's ctime, which copying changes, so a copied cache is ignored.
    const nameParts = [root, anchor?.ino, anchor?.ctimeMs, buildId(), process.version];
    this.directory = path.join(stateDir, PREFIX + digestOf(nameParts.join('\0')));
    this.#readOnly = readOnly;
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

  write(name: string, header: unknown, sections: readonly Uint8Array[] = []): void {
    if (this.#readOnly) return;
    const firstLine = JSON.stringify([this.#pathOf(name), header, sections.map(({ length }) => length)]);
    const record = Buffer.concat([Buffer.alloc(DIGEST_LENGTH), Buffer.from(`${firstLine}\n`), ...sections]);
    record.write(digestOf(record.subarray(DIGEST_LENGTH)), 'latin1');
    ignoringFsErrors(() => writeAtomic(this.#pathOf(name), record));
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

  /**
   * Deletes the caches of other builds and checkouts, unneeded trees, and the oldest unneeded records over the limits.
   */
  prune(isNeeded: (name: string) => boolean): void {
    ignoringFsErrors(() => {
      const parent = path.dirname(this.directory);
      const others = fs
        .readdirSync(parent)
        .filter((name) => name.startsWith(PREFIX) && name !== path.basename(this.directory));
      for (const name of others) fs.rmSync(path.join(parent, name), { recursive: true, force: true });

      const records = fs.readdirSync(this.directory).map((name) => ({ name, stats: fs.statSync(this.#pathOf(name)) }));
      const unneeded = records.filter(({ name, stats }) => stats.isFile() && !isNeeded(name));
      let bytes = 0;
      for (const [index, { name, stats }] of unneeded.toSorted((a, b) => b.stats.mtimeMs - a.stats.mtimeMs).entries()) {
        bytes += stats.size;
        if (index >= MAX_RECORDS || bytes > MAX_BYTES || name.startsWith('tree-')) this.remove(name);
      }
    });
  }

  #pathOf(name: string): string {
    return `${this.directory}/${name}`;
  }
}
