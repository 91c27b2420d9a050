import { closest, distance } from 'fastest-levenshtein';

/** ` Did you mean "lint"?` when a known name is near enough, else nothing. */
export function suggestion(word: string, known: readonly string[]): string {
  if (known.length === 0) return '';
  const lowered = word.toLowerCase();
  const nearest = closest(lowered, known);
  return distance(lowered, nearest.toLowerCase()) <= Math.max(2, word.length / 3) ? ` Did you mean "${nearest}"?` : '';
}
