import fs from 'node:fs';
import path from 'node:path';

import { digestOfData } from '../../lib/digest.ts';
import { entryAt, statOf, writeAtomic } from '../../lib/fs/files.ts';
import type { Outcome, PlannedCheck } from '../../model/plan.ts';
import type { Store } from './store.ts';

const MAX_RECORD_BYTES = 160 * 1024 * 1024;

interface ResultHeader {
  /** The outcome before masking. Each run applies the baseline again. */
  readonly outcome: Omit<Outcome, 'check'>;
  /** The checkout that it ran in, whose path the tool may have printed. */
  readonly top: string;
}

export interface StoredResult {
  readonly outcome: Outcome;
  /** Writes the artifacts back to the output directory, and returns the outcome. */
  restore(outDir: string): Outcome;
}

const filesOf = ({ artifacts = [], extras = [], testList }: Omit<Outcome, 'check'>): string[] =>
  artifacts.concat(extras, testList ?? []);

/** Makes a text from another worktree name this one. */
function relocate(text: string, from: string, to: string, isJson: boolean): string {
  const spell = (top: string): string => (isJson ? JSON.stringify(top).slice(1, -1) : top);
  return text.replaceAll(spell(from), () => spell(to));
}

function writeIfDifferent(file: string, contents: Buffer): void {
  const stats = entryAt(file);
  const isSame = stats?.isFile() && stats.size === contents.length && fs.readFileSync(file).equals(contents);
  if (!isSame) writeAtomic(file, contents);
}

export function readResult(store: Store, check: PlannedCheck, name: string, top: string): StoredResult | undefined {
  const { header, sections = [] } = store.read<ResultHeader>(name) ?? {};
  if (!header) return undefined;
  const isHere = header.top === top;
  const stored: ResultHeader['outcome'] = isHere
    ? header.outcome
    : JSON.parse(relocate(JSON.stringify(header.outcome), header.top, top, true));
  const testFiles = stored.testFiles && { ran: 0, reused: stored.testFiles.ran + stored.testFiles.reused };
  const outcome: Outcome = { ...stored, check, durationMs: 0, cached: true, testFiles };
  return {
    outcome,
    restore(outDir) {
      for (const [index, file] of filesOf(outcome).entries()) {
        const bytes = sections[index] ?? Buffer.alloc(0);
        const isJson = /\.jsonl?$/.test(file);
        const contents = isHere ? bytes : Buffer.from(relocate(bytes.toString(), header.top, top, isJson));
        writeIfDifferent(`${outDir}/${file}`, contents);
      }
      // The list's time says up to when it was true.
      if (outcome.testList) fs.utimesSync(`${outDir}/${outcome.testList}`, new Date(), new Date());
      return outcome;
    },
  };
}

/** Returns the new record's name, or `undefined` if an artifact is missing or they are too large. */
export function writeResult(
  store: Store,
  { check, ...outcome }: Outcome,
  outDir: string,
  top: string,
): string | undefined {
  const files = filesOf(outcome).map((name) => path.join(outDir, name));
  const totalBytes = files.reduce((sum, file) => sum + (statOf(file)?.size ?? Infinity), 0);
  if (totalBytes > MAX_RECORD_BYTES) return undefined;
  const name = `result-${digestOfData(check.name, process.pid, Date.now(), Math.random())}`;
  store.write(
    name,
    { outcome, top } satisfies ResultHeader,
    files.map((file) => fs.readFileSync(file)),
  );
  return name;
}
