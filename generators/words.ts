import { compareText } from '../src/lib/text.ts';

/** Lists the words of the texts for a spelling dictionary. Words under four letters need no entry, and are left out. */
export function wordsIn(texts: readonly string[]): string[] {
  const words = texts.flatMap((text) => text.match(/[\p{L}\p{M}]+(?:['’][\p{L}\p{M}]+)*/gu) ?? []);
  return [...new Set(words.map((word) => word.toLowerCase()))].filter((word) => word.length >= 4).toSorted(compareText);
}
