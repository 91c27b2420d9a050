import type { GitContext } from '../lib/git/git.ts';
import { compareText } from '../lib/text.ts';
import { type Baseline, type BaselineEntry, entryKey, ruleOf } from './entry.ts';
import { hashIn } from './marks.ts';
import { EntryPairing, pairInFile } from './matching/pairing.ts';
import { pairRenamed } from './matching/renames.ts';
import { readSource } from './matching/source.ts';
import { pairConvertedKeys } from './version-1.ts';

/** One grandfathered finding. */
export interface BaselineItem {
  readonly check: string;
  /** `file:rule:message`. */
  readonly key: string;
  readonly file: string | null;
  readonly rule: string;
  readonly message: string;
}

export interface BaselineChanges {
  /** The new entries. An entry that only followed an edit or a rename is not among them. */
  readonly added: readonly BaselineItem[];
  readonly removed: readonly BaselineItem[];
}

/**
 * Looks up where the unpaired newer entries are in today's files. Twin detection needs their positions: without them, a
 * recorded twin of a fixed finding would not count as added.
 */
function withPositions(root: string, { entries, subjects }: EntryPairing<BaselineEntry>): BaselineEntry[] {
  const texts = new Set(entries.map(({ text }) => text));
  return [...Map.groupBy(subjects, ({ file }) => file)].flatMap(([file, inFile]) => {
    const mayPair = inFile.some(({ text }) => texts.has(text));
    const source = mayPair ? readSource(root, file) : undefined;
    if (!source) return inFile;
    const onTheirLines = source.positionsOn(new Set(inFile.map(hashIn)));
    const byMarks = new Map(onTheirLines.map((position) => [position.marks, position]));
    return inFile.map((entry) => ({ ...entry, position: byMarks.get(entry.marks), words: source.bytes }));
  });
}

/** Pairs two versions of one check's entries: first by id, then the rest as a run pairs entries with findings. */
export async function pairVersions(
  context: GitContext,
  before: readonly BaselineEntry[] = [],
  after: readonly BaselineEntry[] = [],
): Promise<EntryPairing<BaselineEntry>> {
  const idAndText = ({ id, text }: BaselineEntry): string => id + text;
  const pairing = new EntryPairing(before, after).byKey(idAndText, idAndText);
  pairConvertedKeys(pairing);
  pairing.subjects = withPositions(context.cwd, pairing);
  pairing.within(({ file }) => file, pairInFile);
  await pairRenamed(context, pairing);
  return pairing;
}

function itemsOf(check: string, entries: readonly BaselineEntry[]): BaselineItem[] {
  const items = entries.map((entry) => {
    const rule = ruleOf(entry);
    return { check, key: entryKey(entry), file: entry.file || null, rule, message: entry.text.slice(rule.length + 1) };
  });
  return items.toSorted((a, b) => compareText(a.key, b.key));
}

export function checkNames(...baselines: readonly Baseline[]): string[] {
  return [...new Set(baselines.flatMap((baseline) => [...baseline.keys()]))].toSorted(compareText);
}

/** Lists the entries that were added and removed. `cwd` is the project root, whose files `after` describes. */
export async function compareBaselines(
  context: GitContext,
  before: Baseline,
  after: Baseline,
): Promise<BaselineChanges> {
  const changes = await Promise.all(
    checkNames(before, after).map(async (check) => {
      const { entries, subjects } = await pairVersions(context, before.get(check), after.get(check));
      return { added: itemsOf(check, subjects), removed: itemsOf(check, entries) };
    }),
  );
  return { added: changes.flatMap(({ added }) => added), removed: changes.flatMap(({ removed }) => removed) };
}
