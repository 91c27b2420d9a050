import { oneLine, truncate } from '../lib/text.ts';
import type { Weakening } from '../model/weakening.ts';

/** One line for each of the first `limit`, as `file:line [kind] message`. */
export function describeWeakenings(weakenings: readonly Weakening[], limit: number = 30): string {
  const lines = weakenings
    .slice(0, limit)
    .map(({ kind, file, line, message }) =>
      truncate(oneLine(`${file}${line ? `:${line}` : ''} [${kind}] ${message}`), 300),
    );
  return [...lines, ...(weakenings.length > limit ? [`and ${weakenings.length - limit} more`] : [])].join('\n');
}
