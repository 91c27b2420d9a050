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

/** A cache that cannot be read or written is no cache, and no error. */
function quietly<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    return undefined;
  }
}

/**
 * Records on disk, each a JSON header and any number of byte sections, under a checksum. The directory's name
 * binds it to this checkout and this build, so a cache that arrives by clone, archive or copy is never opened.
 */
export class Store {
  readonly directory: string;
  readonly #readOnly: boolean;

  /** A `readOnly` store writes nothing, as for `--list`. */
  constructor({ root, outDir, stateDir }: Pick<RunPaths, 'root' | 'outDir' | 'stateDir'>, readOnly: boolean = false) {
    const anchorFile = path.join(stateDir, ANCHOR);
    const anchor = quietly(() => {
      if (!readOnly && !statOf(anchorFile)) {
        ensureOutDir(outDir);
        fs.mkdirSync(stateDir, { recursive: true });
        fs.closeSync(fs.openSync(anchorFile, 'a'));
      }
      return statOf(anchorFile);
    });
    // No copy of a file can have its change time.
    const binding = [root, anchor?.ino, anchor?.ctimeMs, buildId(), process.version];
    this.directory = path.join(stateDir, PREFIX + digestOf(binding.join('\0')));
    this.#readOnly = readOnly;
  }

  /** The caller vouches for `Header`: only this build can have written the record. */
  // oxlint-disable-next-line typescript/no-unnecessary-type-parameters
  read<Header>(name: string): { header: Header; sections: Buffer[] } | undefined {
    const bytes = quietly(() => fs.readFileSync(this.#pathOf(name)));
    if (!bytes || bytes.toString('latin1', 0, DIGEST_LENGTH) !== digestOf(bytes.subarray(DIGEST_LENGTH)))
      return undefined;
    let end = bytes.indexOf('\n', DIGEST_LENGTH) + 1;
    const [owner, header, lengths]: [string, Header, number[]] = JSON.parse(bytes.toString('utf8', DIGEST_LENGTH, end));
    return owner === this.#pathOf(name)
      ? { header, sections: lengths.map((length) => bytes.subarray(end, (end += length))) }
      : undefined;
  }

  write(name: string, header: unknown, sections: readonly Uint8Array[] = []): void {
    if (this.#readOnly) return;
    const firstLine = JSON.stringify([this.#pathOf(name), header, sections.map(({ length }) => length)]);
    const record = Buffer.concat([Buffer.alloc(DIGEST_LENGTH), Buffer.from(`${firstLine}\n`), ...sections]);
    record.write(digestOf(record.subarray(DIGEST_LENGTH)), 'latin1');
    quietly(() => writeAtomic(this.#pathOf(name), record));
  }

  remove(name: string): void {
    quietly(() => fs.rmSync(this.#pathOf(name), { force: true }));
  }

  /** A place for a tool's own cache, if one can be made. */
  subdirectory(name: string): string | undefined {
    const directory = this.#pathOf(name);
    return quietly(() => {
      fs.mkdirSync(directory, { recursive: true });
      fs.accessSync(directory, fs.constants.W_OK);
      return directory;
    });
  }

  /** Drops the caches of other builds and checkouts, then the oldest records past the bounds. */
  prune(isNeeded: (name: string) => boolean): void {
    quietly(() => {
      const parent = path.dirname(this.directory);
      const others = fs
        .readdirSync(parent)
        .filter((name) => name.startsWith(PREFIX) && name !== path.basename(this.directory));
      for (const name of others) fs.rmSync(path.join(parent, name), { recursive: true, force: true });

      const records = fs.readdirSync(this.directory).map((name) => ({ name, stats: fs.statSync(this.#pathOf(name)) }));
      const spare = records.filter(({ name, stats }) => stats.isFile() && !isNeeded(name));
      let bytes = 0;
      for (const [index, { name, stats }] of spare.toSorted((a, b) => b.stats.mtimeMs - a.stats.mtimeMs).entries()) {
        bytes += stats.size;
        if (index >= MAX_RECORDS || bytes > MAX_BYTES || name.startsWith('tree-')) this.remove(name);
      }
    });
  }

  #pathOf(name: string): string {
    return `${this.directory}/${name}`;
  }
}
