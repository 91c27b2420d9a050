import path from 'node:path';

import { digestOf } from '../../../lib/digest.ts';
import { readText } from '../../../lib/fs/files.ts';
import { StateFile } from '../../../lib/fs/state-file.ts';
import { isRecord } from '../../../lib/unknown.ts';
import { VERSION } from '../../../model/build.ts';
import type { Document } from './document.ts';

type DocumentsByDigest = Readonly<Record<string, Document>>;

/** The parser needs over a hundred times a document's size in memory. */
const MAX_DOCUMENT_BYTES = 4 * 1024 * 1024;

/** Parses Markdown files. Parsing is most of the link check's time, so results are cached by content between runs. */
export class Documents {
  readonly #store: StateFile<{ readonly documents: DocumentsByDigest }>;
  readonly #earlier: DocumentsByDigest;
  readonly #byContent = new Map<string, Document>();
  readonly #byFile = new Map<string, Document>();

  constructor(stateDir: string) {
    this.#store = new StateFile({
      path: path.join(stateDir, 'documents'),
      version: VERSION,
      isIntact: ({ documents }) => isRecord(documents),
    });
    this.#earlier = this.#store.read()?.documents ?? {};
  }

  async get(file: string): Promise<Document> {
    const known = this.#byFile.get(file);
    if (known) return known;
    const text = readText(file, MAX_DOCUMENT_BYTES) ?? '';
    const isUtf16 = text.slice(0, 4).includes('\0');
    if (isUtf16) return { isUnreadable: true, links: [], anchors: [], undefinedReferences: [] };
    const digest = digestOf(text);
    const document = this.#earlier[digest] ?? (await import('./document.ts')).readDocument(text);
    this.#byContent.set(digest, document);
    this.#byFile.set(file, document);
    return document;
  }

  save(): void {
    this.#store.write({ documents: Object.fromEntries(this.#byContent) });
  }
}
