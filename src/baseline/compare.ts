import type { GitContext } from '../lib/git/git.ts';
import { compareText } from '../lib/text.ts';
import { type Baseline, type BaselineEntry, entryKey, ruleOf } from './entry.ts';
import { growthOf } from './extent.ts';
import { hiddenAlike } from './hidden.ts';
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
  /** For an entry that was there before: how it now holds more debt. */
  readonly growth?: string;
}

export interface BaselineChanges {
  /** The new and the grown entries. An entry that only followed an edit or a rename is not among them. */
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
  older: readonly BaselineEntry[] | undefined,
  newer: readonly BaselineEntry[] | undefined,
): Promise<EntryPairing<BaselineEntry>> {
  const [before = [], after = []] = hiddenAlike(older, newer);
  const idAndText = ({ id, text }: BaselineEntry): string => id + text;
  const pairing = new EntryPairing(before, after).byKey(idAndText, idAndText);
  pairConvertedKeys(pairing);
  pairing.subjects = withPositions(context.cwd, pairing);
  pairing.within(({ file }) => file, pairInFile);
  await pairRenamed(context, pairing);
  return pairing;
}

function itemOf(check: string, entry: BaselineEntry): BaselineItem {
  const rule = ruleOf(entry);
  return { check, key: entryKey(entry), file: entry.file || null, rule, message: entry.text.slice(rule.length + 1) };
}

const byKey = (a: BaselineItem, b: BaselineItem): number => compareText(a.key, b.key);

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
      const { pairs, entries, subjects } = await pairVersions(context, before.get(check), after.get(check));
      const grown = pairs.flatMap(([was, now]) => {
        const growth = growthOf(was, now);
        return growth === undefined ? [] : [{ ...itemOf(check, now), growth }];
      });
      const itemsOf = (list: readonly BaselineEntry[]): BaselineItem[] => list.map((entry) => itemOf(check, entry));
      return { added: [...itemsOf(subjects), ...grown].toSorted(byKey), removed: itemsOf(entries).toSorted(byKey) };
    }),
  );
  return { added: changes.flatMap(({ added }) => added), removed: changes.flatMap(({ removed }) => removed) };
}
