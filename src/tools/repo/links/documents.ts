import path from 'node:path';

import { digestOf } from '../../../lib/digest.ts';
import { readText, writeAtomic } from '../../../lib/fs/files.ts';
import type { Document } from './document.ts';

/** Markdown files by absolute path. Parsing is the cost of the check, so results are kept by content between runs. */
export class Documents {
  readonly #store: string;
  readonly #earlier: Readonly<Record<string, Document>>;
  readonly #byContent = new Map<string, Document>();
  readonly #byFile = new Map<string, Document>();

  constructor(stateDir: string) {
    this.#store = path.join(stateDir, 'documents');
    try {
      this.#earlier = JSON.parse(readText(this.#store) ?? '{}');
    } catch {
      this.#earlier = {};
    }
  }

  async get(file: string): Promise<Document> {
    const known = this.#byFile.get(file);
    if (known) return known;
    const text = readText(file) ?? '';
    if (text.slice(0, 4).includes('\0')) return { isUnreadable: true, links: [], anchors: [], undefinedReferences: [] };
    const id = digestOf(text);
    const document = this.#earlier[id] ?? (await import('./document.ts')).readDocument(text);
    this.#byContent.set(id, document);
    this.#byFile.set(file, document);
    return document;
  }

  save(): void {
    writeAtomic(this.#store, JSON.stringify(Object.fromEntries(this.#byContent)));
  }
}
