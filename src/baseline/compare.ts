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
  /** New debt. An entry that followed an edit or a rename is not. */
  readonly added: readonly BaselineItem[];
  readonly removed: readonly BaselineItem[];
}

/** Finds in today's files the subjects that could yet pair, so that a twin which was recorded counts as added. */
function located(root: string, { entries, subjects }: EntryPairing<BaselineEntry>): BaselineEntry[] {
  const texts = new Set(entries.map(({ text }) => text));
  return [...Map.groupBy(subjects, ({ file }) => file)].flatMap(([file, inFile]) => {
    const source = inFile.some(({ text }) => texts.has(text)) ? readSource(root, file) : undefined;
    if (!source) return inFile;
    const places = new Map(source.placesOn(new Set(inFile.map(hashIn))).map((place) => [place.marks, place]));
    return inFile.map((entry) => ({ ...entry, place: places.get(entry.marks), words: source.bytes }));
  });
}

/** Pairs two versions of one check's entries: by id, and where they were recorded afresh, as a run would. */
export async function pairVersions(
  context: GitContext,
  before: readonly BaselineEntry[] = [],
  after: readonly BaselineEntry[] = [],
): Promise<EntryPairing<BaselineEntry>> {
  const whole = ({ id, text }: BaselineEntry): string => id + text;
  const pairing = new EntryPairing(before, after).byKey(whole, whole);
  pairConvertedKeys(pairing);
  pairing.subjects = located(context.cwd, pairing);
  await pairRenamed(
    context,
    pairing.within(({ file }) => file, pairInFile),
  );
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

/** How a baseline grew and shrank. `cwd` is the project root, whose files `after` describes. */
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
