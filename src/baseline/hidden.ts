// A message that may quote a secret is stored only as a hash. The hash is short, so many messages share each one.

import { type BaselineEntry, entryOf, type FindingIdentity, hashOf, ruleOf } from './entry.ts';
import { type Extent, formatExtent, hasExtent } from './extent.ts';
import { hex } from './marks.ts';

const HIDDEN = /<hidden [\da-f]{8}>$/;

const standInFor = (text: string): string => `<hidden ${hex(hashOf(text))}>`;

export const isHidden = ({ text }: Pick<FindingIdentity, 'text'>): boolean => text.endsWith('>') && HIDDEN.test(text);

/** Replaces the message in `text`, which is `rule:message`. */
export function hiddenText(rule: string, text: string): string {
  return `${rule}:${standInFor(text)}`;
}

/** Sizes come from the message too. A hash cannot be ordered, so any change to them makes a new finding. */
export function hiddenExtent(extent: Extent): Extent {
  return hasExtent(extent) ? { detail: standInFor(formatExtent(extent)) } : {};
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
