import { oneLine, truncate } from '../lib/text.ts';
import type { Weakening } from '../model/weakening.ts';

/** One line for each of the first `limit` texts, and one that counts the rest. */
export function firstLines(texts: readonly string[], limit: number): string {
  const lines = texts.slice(0, limit).map((text) => truncate(oneLine(text), 300));
  return [...lines, ...(texts.length > limit ? [`and ${texts.length - limit} more`] : [])].join('\n');
}

/** Lists the first `limit`, each as `file:line [kind] message`. */
export function describeWeakenings(weakenings: readonly Weakening[], limit: number = 30): string {
  return firstLines(
    weakenings.map(({ kind, file, line, message }) => `${file}${line ? `:${line}` : ''} [${kind}] ${message}`),
    limit,
  );
}
