import { diffLines } from 'diff';
import { diff3Merge } from 'node-diff3';

const YOURS = '<<<<<<< yours';

export interface MergedText {
  readonly text: string;
  /** The text with conflict markers, if there is a conflict. `text` then has the user's side of each conflict. */
  readonly marked?: string;
}

export function hasConflictMarkers(text: string): boolean {
  return new RegExp(`^\uFEFF?${YOURS}\r?$`, 'm').test(text);
}

const linesOf = (text: string): string[] => text.match(/[^\n]*\n/g) ?? [];
const conflict = (yours: string, ours: string): string => `${YOURS}\n${yours}=======\n${ours}>>>>>>> upgrade\n`;

/** Puts conflict markers around each difference between two texts. */
export function markDifferences(yours: string, ours: string): MergedText {
  let marked = '';
  let yourSide = '';
  let ourSide = '';
  const closeConflict = (): void => {
    if (yourSide || ourSide) marked += conflict(yourSide, ourSide);
    yourSide = '';
    ourSide = '';
  };
  for (const { added, removed, value } of diffLines(yours, ours)) {
    if (removed) yourSide += value;
    else if (added) ourSide += value;
    else {
      closeConflict();
      marked += value;
    }
  }
  closeConflict();
  return { text: yours, marked };
}

/** Does a three-way merge by line. Every line must end in a line feed. */
export function mergeLines(base: string, yours: string, next: string): MergedText {
  const regions = diff3Merge(linesOf(yours), linesOf(base), linesOf(next)).map(({ ok, conflict: sides }) => {
    if (!sides) return { text: ok.join('') };
    const [mine, old, ours] = [sides.a.join(''), sides.o.join(''), sides.b.join('')];
    // Lines that the user only added below the ones we changed, as the stanza is added to AGENTS.md, are no conflict.
    if (old !== '' && mine.startsWith(old) && !ours.startsWith(old)) return { text: ours + mine.slice(old.length) };
    return { text: mine, marked: conflict(mine, ours) };
  });
  const text = regions.map((region) => region.text).join('');
  return regions.some(({ marked }) => marked)
    ? { text, marked: regions.map((region) => region.marked ?? region.text).join('') }
    : { text };
}
