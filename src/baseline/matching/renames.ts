import path from 'node:path';

import { isFile, realPath } from '../../lib/fs/files.ts';
import { fileAtCommit, type GitContext, tryGit } from '../../lib/git/git.ts';
import type { BaselineEntry, FindingIdentity } from '../entry.ts';
import { hashIn, marksOf, sketchIn } from '../marks.ts';
import { EntryPairing, pairIfUnchanged, pairInFile, type Subject } from './pairing.ts';
import { readSource, TokenizedFile } from './source.ts';

/** How many files are considered as the new name of one. */
const MAX_CANDIDATES = 8;

/** Whether the file is no longer at this path. Comparing real paths catches a rename that changed only the case. */
function isGone(root: string, file: string): boolean {
  const absolute = path.resolve(root, file);
  return file !== '' && (!isFile(absolute) || realPath(absolute) !== absolute);
}

/** Suggests which files a missing file may have become, by search keys that their findings share with its entries. */
class RenameCandidates {
  readonly #index = new Map<string, string[]>();
  readonly #files: ReadonlyMap<string, unknown>;
  readonly #searchKeysOf: (identity: FindingIdentity) => string[];

  /** The caller deletes a file from `files` once it is taken, and it is then no longer suggested. */
  constructor(
    files: ReadonlyMap<string, readonly FindingIdentity[]>,
    searchKeysOf: (identity: FindingIdentity) => string[],
  ) {
    this.#files = files;
    this.#searchKeysOf = searchKeysOf;
    for (const [file, identities] of [...files].toReversed()) {
      for (const searchKey of new Set(identities.flatMap(searchKeysOf))) {
        if (searchKey === '') continue;
        const list = this.#index.get(searchKey);
        if (list) list.push(file);
        else this.#index.set(searchKey, [file]);
      }
    }
  }

  /** Suggests files for these entries, starting with the search keys that the fewest files have. */
  suggest(entries: readonly BaselineEntry[]): string[] {
    const lists = entries.flatMap(this.#searchKeysOf).map((searchKey) => this.#index.get(searchKey) ?? []);
    const found = new Set<string>();
    for (const list of lists.toSorted((a, b) => a.length - b.length)) {
      // Dropping taken files from the end keeps repeated searches linear.
      while (list.length > 0 && !this.#files.has(list.at(-1) ?? '')) list.pop();
      for (const file of list.slice(-MAX_CANDIDATES).toReversed()) if (this.#files.has(file)) found.add(file);
      if (found.size >= MAX_CANDIDATES) break;
    }
    return [...found];
  }
}

const surroundingsOf = (identity: FindingIdentity): string => sketchIn(identity) || identity.marks;

/** A key that stays the same when a file moves to another directory unchanged, whatever the order of its findings. */
function moveKeyOf(file: string, identities: readonly FindingIdentity[]): string {
  const lowestMarks = identities.map(marksOf).reduce((lowest, marks) => (marks < lowest ? marks : lowest));
  return path.basename(file) + lowestMarks;
}

/**
 * A fast path for files that moved unchanged, as when a directory is renamed. The returned function pairs a new file's
 * findings with the old file's entries, and removes those from `waiting`. It works one file at a time, so the findings
 * of thousands of files need not stay in memory for `pairRenamed`.
 */
export function movedFileMatcher(
  root: string,
  waiting: Map<string, readonly BaselineEntry[]>,
  withFindings: ReadonlyMap<string, unknown>,
): <T extends Subject>(file: string, subjects: readonly T[]) => EntryPairing<T> | undefined {
  const missing = [...waiting].filter(([file]) => !withFindings.has(file) && isGone(root, file));
  const byMoveKey = Map.groupBy(missing, ([file, entries]) => moveKeyOf(file, entries));
  return (file, subjects) => {
    const [from, entries] = byMoveKey.get(moveKeyOf(file, subjects))?.pop() ?? [];
    if (from === undefined || !entries?.[0]?.marks) return undefined;
    const pairing = pairIfUnchanged(new EntryPairing(entries, subjects));
    return pairing.pairs.length > 0 && waiting.delete(from) ? pairing : undefined;
  };
}

/** Picks the candidate that matches the most entries, and at least half. The same base name wins a tie. */
function mostSimilarFile(
  from: string,
  entries: readonly BaselineEntry[],
  candidates: readonly string[],
  files: ReadonlyMap<string, readonly Subject[]>,
): string | undefined {
  const hasSameBaseName = (file: string): number => Number(path.basename(file) === path.basename(from));
  let best: { file?: string; same: number } = { same: (entries.length - 1) / 2 };
  for (const file of candidates.toSorted((a, b) => hasSameBaseName(b) - hasSameBaseName(a))) {
    const same = new EntryPairing(entries, files.get(file) ?? []).byKey(surroundingsOf, surroundingsOf).pairs.length;
    if (same > best.same) best = { file, same };
    if (same === entries.length) break;
  }
  return best.file;
}

/** Reads a deleted file's last text from the index or from history. */
async function lastKnownText(context: GitContext, file: string): Promise<string | undefined> {
  const indexedOrCommitted = (await fileAtCommit(context, '', file)) ?? (await fileAtCommit(context, 'HEAD', file));
  if (indexedOrCommitted !== undefined) return indexedOrCommitted;
  const deletion = (await tryGit(context, 'rev-list', '--max-count=1', 'HEAD', '--', `:(literal)${file}`))?.trim();
  return deletion ? fileAtCommit(context, `${deletion}^`, file) : undefined;
}

/**
 * Pairs the entries of missing files with the findings in the files that they became. A rename is recognized when half
 * of the entries have the same sketch in the new file, or else by the content that git has for the old one.
 */
export async function pairRenamed<T extends Subject>(context: GitContext, pairing: EntryPairing<T>): Promise<void> {
  if (pairing.entries.length === 0 || pairing.subjects.length === 0) return;
  const missing = new Map(
    [...Map.groupBy(pairing.entries, ({ file }) => file)].filter(([file]) => isGone(context.cwd, file)),
  );
  if (missing.size === 0) return;
  const possibleTargets = Map.groupBy(pairing.subjects, ({ file }) => file);
  const newNames = new Map<string, string>();
  const recordRename = (from: string, to: string | undefined): void => {
    if (to === undefined) return;
    newNames.set(from, to);
    missing.delete(from);
    possibleTargets.delete(to);
  };

  const bySurroundings = new RenameCandidates(possibleTargets, (identity) => [surroundingsOf(identity)]);
  for (const [from, entries] of missing) {
    recordRename(from, mostSimilarFile(from, entries, bySurroundings.suggest(entries), possibleTargets));
  }

  const byLineOrMessage = new RenameCandidates(possibleTargets, (identity) => [
    hashIn(identity),
    path.basename(identity.file) + identity.text,
    identity.text,
  ]);
  for (const [from, entries] of missing) {
    const candidates = byLineOrMessage.suggest(entries);
    const text = candidates.length > 0 ? await lastKnownText(context, from) : undefined;
    const old = text === undefined ? undefined : new TokenizedFile(text);
    recordRename(from, old && candidates.find((to) => readSource(context.cwd, to)?.resembles(old)));
  }
  pairing.within(({ file }) => newNames.get(file) ?? file, pairInFile);
}
