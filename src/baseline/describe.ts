import { oneLine, plural } from '../lib/text.ts';
import type { BaselineChanges, BaselineItem } from './compare.ts';
import { type Baseline, sizeOf } from './entry.ts';

export function describeItem({ key, growth }: BaselineItem): string {
  return growth === undefined ? key : `${key} (${growth})`;
}

function itemLines(sign: string, items: readonly BaselineItem[], limit: number): string[] {
  const lines = items.slice(0, limit).map((item) => oneLine(`${sign} ${item.check} ${describeItem(item)}`));
  return items.length > limit ? [...lines, `${sign} and ${items.length - limit} more`] : lines;
}

/** Prints a line for each of the first `limit` added and removed entries, then the totals. */
export function describeChanges({ added, removed }: BaselineChanges, limit: number): string {
  const totals = `${plural(added.length, 'entry', 'entries')} added, ${removed.length} removed.`;
  return `${[...itemLines('+', added, limit), ...itemLines('-', removed, limit), totals].join('\n')}\n`;
}

export function describeSize(baseline: Baseline): string {
  const counts = [...baseline].flatMap(([check, entries]) =>
    entries.length > 0 ? [`${check} ${entries.length}`] : [],
  );
  return `The baseline holds ${plural(sizeOf(baseline), 'finding')}${counts.length > 0 ? `: ${counts.join(', ')}` : ''}.\n`;
}
