import fs from 'node:fs';
import path from 'node:path';

import { isDirectory, readBytes, realPath } from '../lib/fs/files.ts';
import { isInside } from '../lib/fs/paths.ts';
import { compareText } from '../lib/text.ts';
import type { Creation, FileChange } from '../model/creation.ts';
import { UserError } from '../model/errors.ts';
import { PRE_COMMIT_FILE, WORKFLOWS_DIR } from '../model/names.ts';
import { checkoutOf } from './root.ts';

interface DraftFile {
  readonly before: Buffer | undefined;
  readonly contents: string | Uint8Array | undefined;
  readonly executable?: boolean;
}

/** The project as it will be: edits pile up in memory, over what is on disk, and become a `Creation`. */
export class Draft {
  readonly root: string;
  readonly #entries = new Map<string, DraftFile>();

  constructor(root: string) {
    this.root = realPath(root);
  }

  /** Whether anything is at that path: a file, a directory or a link. */
  has(file: string): boolean {
    const entry = this.#entries.get(this.#keyOf(file));
    if (entry) return entry.contents !== undefined;
    return fs.existsSync(path.join(this.root, file)) || this.#isLink(file);
  }

  /** The text with its byte order mark and line endings, so that an edit keeps them. */
  read(file: string): string | undefined {
    const { contents } = this.#entryFor(this.#keyOf(file));
    if (contents === undefined || typeof contents === 'string') return contents;
    try {
      return new TextDecoder('utf-8', { ignoreBOM: true, fatal: true }).decode(contents);
    } catch {
      throw new UserError(
        `${file} is not UTF-8, so it cannot be edited safely. Save it as UTF-8, then run the command again.`,
      );
    }
  }

  /** Adds a file. One that exists is kept as it is, and the answer is `false`. */
  create(file: string, contents: string | Uint8Array, options: { executable?: boolean } = {}): boolean {
    if (!this.has(file)) {
      this.write(file, contents, options);
      return true;
    }
    const key = this.#keyOf(file);
    if (!this.#entries.has(key)) this.#kept.add(file);
    return false;
  }

  /** Creates or replaces. A link is written through, so it stays a link. */
  write(file: string, contents: string | Uint8Array, options: { executable?: boolean } = {}): void {
    const key = this.#writableKeyOf(file);
    this.#entries.set(key, { ...this.#entryFor(key), contents, ...options });
  }

  /** `change` gets `undefined` for a missing file, and returns `undefined` to leave things as they are. */
  edit(file: string, change: (text: string | undefined) => string | undefined): void {
    const before = this.read(file);
    const after = change(before);
    if (after !== undefined && after !== before) this.write(file, after);
    else if (before !== undefined) this.create(file, before);
  }

  remove(file: string): void {
    const key = this.#writableKeyOf(file);
    this.#entries.set(key, { ...this.#entryFor(key), contents: undefined });
  }

  toCreation(): Creation {
    const changes = [...this.#entries].flatMap(([file, entry]) => changeOf(file, entry));
    const kept = [...this.#kept].filter((file) => !this.#entries.has(this.#keyOf(file)));
    const files = [...changes, ...kept.map((file): FileChange => ({ path: file, action: 'keep' }))];
    return { root: this.root, files: files.toSorted((a, b) => compareText(a.path, b.path)) };
  }

  readonly #kept = new Set<string>();

  #isLink(file: string): boolean {
    const absolute = path.join(this.root, file);
    return (
      isDirectory(path.dirname(absolute)) &&
      (fs.lstatSync(absolute, { throwIfNoEntry: false })?.isSymbolicLink() ?? false)
    );
  }

  /** Two names for one file, as with a `CLAUDE.md` that links to `AGENTS.md`, share one entry. */
  #keyOf(file: string, hops: number = 0): string {
    const key = path.relative(this.root, realPath(path.resolve(this.root, file)));
    if (!this.#isLink(key)) return key;
    if (hops > 16)
      throw new UserError(`${file} is a link that leads to itself. Remove it, then run the command again.`);
    return this.#keyOf(
      path.resolve(this.root, path.dirname(key), fs.readlinkSync(path.join(this.root, key))),
      hops + 1,
    );
  }

  /** GitHub and pre-commit read their files only at the top of the checkout, which may be above the project. */
  #isSharedByCheckout(file: string): boolean {
    const fromTop = path.relative(checkoutOf(this.root), path.resolve(this.root, file));
    return fromTop === PRE_COMMIT_FILE || path.dirname(fromTop) === WORKFLOWS_DIR;
  }

  #writableKeyOf(file: string): string {
    const key = this.#keyOf(file);
    if (isInside(this.root, path.resolve(this.root, key))) return key;
    if (this.#isSharedByCheckout(file) && this.#isSharedByCheckout(key)) return key;
    throw new UserError(
      `${file} leads outside the project, and checkride writes only inside it. Move it into the project.`,
    );
  }

  #entryFor(key: string): DraftFile {
    const entry = this.#entries.get(key);
    if (entry) return entry;
    const before = readBytes(path.join(this.root, key));
    return { before, contents: before };
  }
}

function changeOf(file: string, { before, contents, executable }: DraftFile): FileChange[] {
  if (contents === undefined) return before ? [{ path: file, action: 'delete', before }] : [];
  const mode = executable === undefined ? {} : { executable };
  if (!before) return [{ path: file, action: 'create', contents, ...mode }];
  if (before.equals(Buffer.from(contents))) return [{ path: file, action: 'keep' }];
  return [{ path: file, action: 'update', contents, before, ...mode }];
}
