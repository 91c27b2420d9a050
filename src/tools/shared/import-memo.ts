import fs from 'node:fs';
import path from 'node:path';

import { stampFrom } from '../../lib/fs/files.ts';
import { statAt } from '../../lib/fs/lenient.ts';
import { StateFile } from '../../lib/fs/state-file.ts';
import { isRecord } from '../../lib/unknown.ts';
import { VERSION } from '../../model/build.ts';

/** A file that is written twice within this time may keep its stamp. */
const TICK_MS = 2000;

type Finder = (text: string, file: string) => readonly string[];
type Entries = Record<string, readonly [stamp: string, specifiers: readonly string[]]>;

/** Several checks of one run load the same declarations, and every finder agrees on those. */
const declarations: Entries = {};
const DECLARATION = /\.d\.[cm]?ts$/;

/** What each file imports, remembered between runs. */
export class ImportMemo {
  readonly #file: StateFile<{ readonly entries: Entries }>;
  readonly #find: Finder;
  readonly #earlier: Entries;
  readonly #entries: Entries = {};
  #hasGrown = false;

  constructor(stateDir: string, find: Finder) {
    const file = path.join(stateDir, 'imports.json');
    this.#find = find;
    this.#file = new StateFile({ path: file, version: VERSION, isIntact: ({ entries }) => isRecord(entries) });
    this.#earlier = this.#file.read()?.entries ?? {};
  }

  of(file: string): readonly string[] {
    const stats = statAt(file);
    if (!stats?.isFile()) return [];
    const [stamp, earlier] = [stampFrom(stats), this.#earlier[file]];
    const known = [earlier, declarations[file]].find((entry) => entry?.[0] === stamp);
    const specifiers = known?.[1] ?? this.#find(fs.readFileSync(file, 'utf8'), file);
    if (Date.now() - stats.ctimeMs > TICK_MS) {
      this.#entries[file] = [stamp, specifiers];
      if (DECLARATION.test(file)) declarations[file] = [stamp, specifiers];
      this.#hasGrown ||= earlier?.[0] !== stamp;
    }
    return specifiers;
  }

  save(): void {
    if (this.#hasGrown) this.#file.write({ entries: this.#entries });
  }
}
