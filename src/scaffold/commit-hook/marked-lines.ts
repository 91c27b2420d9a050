// Each line that we add to a user's hook or config ends in a mark. Removing those lines restores the file.
import { isMap, isNode, isSeq, parseDocument } from 'yaml';

import { lineEndingOf } from '../../lib/text.ts';

const MARK = ' # checkride';

const indentOf = (line: string): number => line.replace(/^\uFEFF/, '').search(/\S/);

/** `at` is the start of a line. */
export function withMarkedLines(text: string, at: number, lines: readonly string[]): string {
  const eol = lineEndingOf(text);
  const start = Math.max(at, Number(text.startsWith('\uFEFF')));
  return text.slice(0, start) + lines.map((line) => line + MARK + eol).join('') + text.slice(start);
}

/** A key of ours stays, without its mark, once the user has put something of their own below it. */
export function withoutMarkedLines(text: string): string {
  const bom = text.startsWith('\uFEFF') ? '\uFEFF' : '';
  const kept: string[] = [];
  for (const line of text
    .slice(bom.length)
    .split(/(?<=\n)/)
    .toReversed()) {
    const next = kept.findLast((each) => /^\s*[^\s#]/.test(each));
    const isParent = line.includes(`:${MARK}`) && next !== undefined && indentOf(next) > indentOf(line);
    if (!line.trimEnd().endsWith(MARK)) kept.push(line);
    else if (isParent) kept.push(line.replace(MARK, ''));
  }
  return bom + kept.toReversed().join('');
}

/**
 * Adds `entry` as the first in the collection at `keys`, with any of those keys that are missing. Returns `undefined`
 * when that takes more than whole lines, as in a collection in brackets.
 */
export function withYamlEntry(text: string, keys: readonly string[], entry: readonly string[]): string | undefined {
  const document = parseDocument(text);
  const depth = keys.findLastIndex((_, index) => document.hasIn(keys.slice(0, index + 1))) + 1;
  const parent: unknown = depth === 0 ? document.contents : document.getIn(keys.slice(0, depth), true);
  const isBlock = (isMap(parent) || isSeq(parent)) && !parent.flow;
  if (document.errors.length > 0 || (!isBlock && (depth > 0 || parent !== null))) return undefined;
  const offset = isNode(parent) ? (parent.range?.[0] ?? 0) : 0;
  const start = text.lastIndexOf('\n', offset) + 1;
  const indent = text.slice(start, offset).replace('\uFEFF', '');
  const missing = keys.slice(depth);
  const lines = [
    ...missing.map((key, index) => `${'  '.repeat(index)}${key}:`),
    ...entry.map((line) => '  '.repeat(missing.length) + line),
  ];
  // A comment just above the first entry is about that entry.
  const at = start - (/(?<=\n)([ \t]*#.*\r?\n)+$/.exec(depth === 0 ? '' : text.slice(0, start))?.[0].length ?? 0);
  const edited = withMarkedLines(
    text,
    offset === 0 ? 0 : at,
    lines.map((line) => indent + line),
  );
  return parseDocument(edited).errors.length === 0 ? edited : undefined;
}
