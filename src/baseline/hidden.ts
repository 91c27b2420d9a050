// A message that may quote a secret is stored only as a hash. The hash is short, so many messages share each one.

import { type BaselineEntry, entryOf, type FindingIdentity, hashOf, ruleOf } from './entry.ts';
import { type Extent, formatExtent } from './extent.ts';
import { hex } from './marks.ts';

const HIDDEN = /<hidden [\da-f]{8}>$/;

const standInFor = (text: string): string => `<hidden ${hex(hashOf(text))}>`;

export const isHidden = ({ text }: Pick<FindingIdentity, 'text'>): boolean => text.endsWith('>') && HIDDEN.test(text);

/** Replaces the message in `text`, which is `rule:message`. */
export function hiddenText(rule: string, text: string): string {
  return `${rule}:${standInFor(text)}`;
}

/** A longer number is more likely a key or an account than a measure. */
const MAX_SHOWN_SIZE = 100_000_000;

/** Sizes stay readable, since a hash could not show that one has fallen. */
export function hiddenExtent(extent: Extent): Extent {
  if (extent.sizes?.some((size) => Math.abs(size) >= MAX_SHOWN_SIZE))
    return { detail: standInFor(formatExtent(extent)) };
  return { sizes: extent.sizes, detail: extent.detail === undefined ? undefined : standInFor(extent.detail) };
}

/** Hides an entry that was recorded in the clear, if that gives it one of `hiddenTexts`. */
export function hiddenLike(entry: BaselineEntry, hiddenTexts: ReadonlySet<string>): BaselineEntry {
  if (hiddenTexts.size === 0 || isHidden(entry)) return entry;
  const text = hiddenText(ruleOf(entry), entry.text);
  if (!hiddenTexts.has(text)) return entry;
  return entryOf({ file: entry.file, text, marks: entry.marks, ...hiddenExtent(entry) }, entry.id);
}

/** Hides in each version of a check's entries the messages that any version hides, so that the versions compare. */
export function hiddenAlike(...versions: (readonly BaselineEntry[] | undefined)[]): BaselineEntry[][] {
  const hiddenTexts = new Set(versions.flatMap((entries = []) => entries.filter(isHidden).map(({ text }) => text)));
  return versions.map((entries = []) => entries.map((entry) => hiddenLike(entry, hiddenTexts)));
}
