import path from 'node:path';

import { sha256 } from '../../lib/digest.ts';
import { readJsonc } from '../../lib/formats/json.ts';
import { readBytes } from '../../lib/fs/files.ts';
import { jsonText } from '../../lib/text.ts';
import { isRecord, valueAt } from '../../lib/unknown.ts';
import type { Creation, FileChange } from '../../model/creation.ts';
import { MANIFEST_FILE, RUNTIME_DIR } from '../../model/names.ts';
import { Draft } from '../../project/draft.ts';
import { writeCreation } from '../../project/writer.ts';
import { removeMarker } from '../unfinished-marker.ts';

const JOURNAL_FILE = `${RUNTIME_DIR}/upgrading.json`;
const DELETED = 'deleted';

/**
 * While an upgrade writes, a journal file lists what each path will hold. If the upgrade is killed, the journal tells
 * its changes from the user's, so running it again finishes the job and merges nothing twice.
 */
export class Journal {
  readonly #root: string;
  readonly #planned: unknown;

  constructor(root: string) {
    this.#root = root;
    this.#planned = readJsonc(path.join(root, JOURNAL_FILE));
  }

  get isOpen(): boolean {
    return this.#planned !== undefined;
  }

  /** Whether the file holds what the killed upgrade planned to write. */
  wrote(file: string): boolean {
    if (file === JOURNAL_FILE) return true;
    const planned = valueAt(this.#planned, file);
    if (planned === undefined) return false;
    const bytes = readBytes(path.join(this.#root, file));
    return planned === (bytes ? sha256(bytes) : DELETED);
  }

  /**
   * Writes the journal, then the files. Files with conflict markers no longer parse, so they come late, and the
   * manifest comes last.
   */
  write({ root, files }: Creation, conflicted: readonly string[]): void {
    const earlier = Object.entries(isRecord(this.#planned) ? this.#planned : {});
    const planned = files.flatMap((file) =>
      file.action === 'keep' ? [] : [[file.path, 'contents' in file ? sha256(file.contents) : DELETED]],
    );
    const opening = new Draft(root);
    opening.write(JOURNAL_FILE, jsonText(Object.fromEntries([...earlier, ...planned])));
    const rank = (file: FileChange): number =>
      file.path === MANIFEST_FILE ? 2 : Number(conflicted.includes(file.path));
    writeCreation({
      root,
      files: [...opening.toCreation().files, ...files.toSorted((a, b) => rank(a) - rank(b))],
    });
    removeMarker(root, JOURNAL_FILE);
  }
}
