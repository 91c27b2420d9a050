import fs from 'node:fs';
import path from 'node:path';

import { digestOf } from '../lib/digest.ts';
import { readText, statOf, writeAtomic } from '../lib/fs/files.ts';
import { entriesOf } from '../lib/fs/lenient.ts';
import { StateFile } from '../lib/fs/state-file.ts';
import { isRecord, parsedJson, stringsIn } from '../lib/unknown.ts';
import type { RanTest, RunRecord } from '../model/evidence.ts';
import { OUT_DIR, STATE_DIR } from '../model/names.ts';
import { findGitRoot, gitDirOf } from './root.ts';

const MAX_RECORDS = 200;

/** It is in the git directory where there is one, so that clearing `.check/` or `git clean` does not lose it. */
export function turnsDirectoryOf(root: string): string {
  const gitRoot = findGitRoot(root);
  return gitRoot === undefined
    ? path.join(root, OUT_DIR, STATE_DIR, 'turns')
    : path.join(gitDirOf(gitRoot), 'checkride', path.relative(gitRoot, root));
}

/** Reads a file that holds a `TestList`. */
function readTests(file: string): RanTest[] {
  const list = parsedJson(readText(file) ?? '');
  return Object.entries(isRecord(list) ? list : {}).flatMap(([own, names]) =>
    stringsIn(names).map((name) => ({ file: own, name })),
  );
}

/** What the recent runs of a project showed. The gate judges a turn by it. */
export class RunJournal {
  readonly #directory: string;

  constructor(root: string) {
    this.#directory = path.join(turnsDirectoryOf(root), '.journal');
  }

  /** Copies a file that holds a `TestList`, and returns its id. */
  addTests(file: string): string {
    const text = readText(file) ?? '{}';
    const id = `tests-${digestOf(text)}`;
    const copy = path.join(this.#directory, id);
    if (statOf(copy)) fs.utimesSync(copy, new Date(), new Date());
    else writeAtomic(copy, text);
    return id;
  }

  testsOf(id: string): RanTest[] {
    return readTests(path.join(this.#directory, id));
  }

  addRun(run: RunRecord): void {
    this.#fileOf(`run-${run.time}-${process.pid}`).write(run);
    const files = entriesOf(this.#directory).map(({ name }) => path.join(this.#directory, name));
    if (files.length <= MAX_RECORDS) return;
    const times = new Map(files.map((file) => [file, statOf(file)?.mtimeMs ?? 0]));
    const oldestFirst = files.toSorted((a, b) => (times.get(a) ?? 0) - (times.get(b) ?? 0));
    for (const file of oldestFirst.slice(0, -MAX_RECORDS)) fs.rmSync(file, { force: true });
  }

  /** The oldest comes first. */
  runsSince(time: number): RunRecord[] {
    return entriesOf(this.#directory)
      .filter(({ name }) => Number(/^run-(\d+)-\d+$/.exec(name)?.[1]) >= time)
      .flatMap(({ name }) => this.#fileOf(name).read() ?? [])
      .toSorted((a, b) => a.time - b.time);
  }

  #fileOf(name: string): StateFile<RunRecord> {
    return new StateFile({
      path: path.join(this.#directory, name),
      version: 1,
      isIntact: ({ checks }) => Array.isArray(checks),
    });
  }
}
