import path from 'node:path';

import { isFile, realPath } from '../../lib/fs/files.ts';
import { fileAtCommit, type GitContext, tryGit } from '../../lib/git/git.ts';
import type { BaselineEntry, Identity } from '../entry.ts';
import { hashIn, marksOf, sketchIn } from '../marks.ts';
import { EntryPairing, pairAsRecorded, pairInFile, type Subject } from './pairing.ts';
import { readSource, TokenizedFile } from './source.ts';

/** How many files are considered as the new name of one. */
const MAX_CANDIDATES = 8;

/** On a file system that ignores case, a name that only differs in case is gone too. */
function isGone(root: string, file: string): boolean {
  const absolute = path.resolve(root, file);
  return file !== '' && (!isFile(absolute) || realPath(absolute) !== absolute);
}

/** Finds files by what their findings look like, and gives each out once. */
class Candidates {
  readonly #index = new Map<string, string[]>();
  readonly #files: ReadonlyMap<string, unknown>;
  readonly #cluesOf: (identity: Identity) => string[];

  /** A file that is deleted from `files` is no longer proposed. */
  constructor(files: ReadonlyMap<string, readonly Identity[]>, cluesOf: (identity: Identity) => string[]) {
    this.#files = files;
    this.#cluesOf = cluesOf;
    for (const [file, identities] of [...files].toReversed()) {
      for (const clue of new Set(identities.flatMap(cluesOf))) {
        if (clue !== '' && !this.#index.get(clue)?.push(file)) this.#index.set(clue, [file]);
      }
    }
  }

  /** The rarest clues count most. */
  for(entries: readonly BaselineEntry[]): string[] {
    const lists = entries.flatMap(this.#cluesOf).map((clue) => this.#index.get(clue) ?? []);
    const found = new Set<string>();
    for (const list of lists.toSorted((a, b) => a.length - b.length)) {
      while (list.length > 0 && !this.#files.has(list.at(-1) ?? '')) list.pop();
      for (const file of list.slice(-MAX_CANDIDATES).toReversed()) if (this.#files.has(file)) found.add(file);
      if (found.size >= MAX_CANDIDATES) break;
    }
    return [...found];
  }
}

const surroundingsOf = (identity: Identity): string => sketchIn(identity) || identity.marks;

/** The same for a file and its unchanged namesake, in whatever order their findings come. */
function clueOf(file: string, identities: readonly Identity[]): string {
  return path.basename(file) + identities.map(marksOf).reduce((least, marks) => (marks < least ? marks : least));
}

/**
 * Gives a function that takes out of `waiting` the entries of a file that was only moved, as a whole directory's are,
 * and pairs them. That needs no search, so the findings of thousands of files need not be held for one.
 */
export function movedFiles(
  root: string,
  waiting: Map<string, readonly BaselineEntry[]>,
  withFindings: ReadonlyMap<string, unknown>,
): <T extends Subject>(file: string, subjects: readonly T[]) => EntryPairing<T> | undefined {
  const gone = [...waiting].filter(([file]) => !withFindings.has(file) && isGone(root, file));
  const byClue = Map.groupBy(gone, ([file, entries]) => clueOf(file, entries));
  return (file, subjects) => {
    const [from, entries] = byClue.get(clueOf(file, subjects))?.pop() ?? [];
    if (from === undefined || !entries?.[0]?.marks) return undefined;
    const pairing = pairAsRecorded(new EntryPairing(entries, subjects));
    return pairing.pairs.length > 0 && waiting.delete(from) ? pairing : undefined;
  };
}

/** The candidate that has the surroundings of most of the entries, and at least half. A namesake wins a tie. */
function mostAlike(
  from: string,
  entries: readonly BaselineEntry[],
  candidates: readonly string[],
  files: ReadonlyMap<string, readonly Subject[]>,
): string | undefined {
  const isNamesake = (file: string): number => Number(path.basename(file) === path.basename(from));
  let best: { file?: string; same: number } = { same: (entries.length - 1) / 2 };
  for (const file of candidates.toSorted((a, b) => isNamesake(b) - isNamesake(a))) {
    const same = new EntryPairing(entries, files.get(file) ?? []).byKey(surroundingsOf, surroundingsOf).pairs.length;
    if (same > best.same) best = { file, same };
    if (same === entries.length) break;
  }
  return best.file;
}

/** The file's last text in the index or in history. */
async function lastKnownText(context: GitContext, file: string): Promise<string | undefined> {
  const atHand = (await fileAtCommit(context, '', file)) ?? (await fileAtCommit(context, 'HEAD', file));
  if (atHand !== undefined) return atHand;
  const deletion = (await tryGit(context, 'rev-list', '--max-count=1', 'HEAD', '--', `:(literal)${file}`))?.trim();
  return deletion ? fileAtCommit(context, `${deletion}^`, file) : undefined;
}

/**
 * Pairs the entries of files that are gone with the findings in the files that they became. A file is known by
 * half of its entries having the very same surroundings, or else by the content that git has for it.
 */
export async function pairRenamed<T extends Subject>(context: GitContext, pairing: EntryPairing<T>): Promise<void> {
  if (pairing.entries.length === 0 || pairing.subjects.length === 0) return;
  const gone = new Map(
    [...Map.groupBy(pairing.entries, ({ file }) => file)].filter(([file]) => isGone(context.cwd, file)),
  );
  if (gone.size === 0) return;
  const arrived = Map.groupBy(pairing.subjects, ({ file }) => file);
  const newNames = new Map<string, string>();
  const settle = (from: string, to: string | undefined): void => {
    if (to === undefined) return;
    newNames.set(from, to);
    gone.delete(from);
    arrived.delete(to);
  };

  const bySurroundings = new Candidates(arrived, (identity) => [surroundingsOf(identity)]);
  for (const [from, entries] of gone) {
    settle(from, mostAlike(from, entries, bySurroundings.for(entries), arrived));
  }

  const byLooks = new Candidates(arrived, (one) => [hashIn(one), path.basename(one.file) + one.text, one.text]);
  for (const [from, entries] of gone) {
    const candidates = byLooks.for(entries);
    const text = candidates.length > 0 ? await lastKnownText(context, from) : undefined;
    const old = text === undefined ? undefined : new TokenizedFile(text);
    settle(from, old && candidates.find((to) => readSource(context.cwd, to)?.resembles(old)));
  }
  pairing.within(({ file }) => newNames.get(file) ?? file, pairInFile);
}
