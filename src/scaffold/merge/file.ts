import { isDeepStrictEqual as isSame } from 'node:util';

import type { JsonStyle } from '../../lib/formats/json-layout.ts';
import { lineEndingOf, splitLines, withoutBom } from '../../lib/text.ts';
import { withMissingLines } from './add-missing.ts';
import { markDifferences, type MergedText, mergeLines } from './lines.ts';
import { valueIn, withValue } from './syntaxes.ts';
import { isTable, mergeValues } from './values.ts';

export interface Versions {
  /** The text that checkride wrote last time, or an empty string if it wrote none. */
  readonly base: string;
  /** The text that the user has now. */
  readonly yours: string;
  /** The text that checkride would write today. */
  readonly next: string;
}

export function isIgnoreFile(name: string): boolean {
  return /(^|\/)\.[\w-]*ignore$/.test(name);
}

/** Removes any byte order mark, and ends every line with a line feed. */
export function normalizeText(text: string): string {
  return withoutBom(text)
    .replaceAll('\r\n', '\n')
    .replace(/(?<=[^\n])$/, '\n');
}

/** Gives the text the line endings, final newline and byte order mark of `model`. */
function encodedLike(model: string, text: string): string {
  const ended = /[^\n]$/.test(model) ? text.replace(/\n$/, '') : text;
  return (model.startsWith('\uFEFF') ? '\uFEFF' : '') + ended.replaceAll('\n', lineEndingOf(model));
}

function mergeIgnored({ base, yours, next }: Versions): MergedText {
  const dropped = new Set(splitLines(base).filter((line) => !splitLines(next).includes(line)));
  const remaining = splitLines(yours).filter((line) => !dropped.has(line));
  return { text: withMissingLines(remaining.join('\n'), next, base) };
}

/** Merges the parsed values. It returns `undefined` unless the file is JSON, YAML or TOML and every version parses. */
function mergeByKey(
  name: string,
  { base, yours, next }: Versions,
  byLine: MergedText,
  style: JsonStyle,
): MergedText | undefined {
  const values = [base === '' ? {} : valueIn(name, base), valueIn(name, yours), valueIn(name, next)] as const;
  if (!values.every(isTable)) return undefined;
  const merged = mergeValues(values[0], values[1], values[2]);
  const isAgreed = isSame(merged.yours, merged.ours);
  // The merge by line is preferred when it gives the same value, because only it brings in checkride's new comments.
  if (isAgreed && !byLine.marked && isSame(valueIn(name, byLine.text), merged.yours)) return byLine;
  const text = withValue(name, yours, merged.yours, style);
  const ours = text && withValue(name, text, merged.ours, style);
  if (text === undefined || ours === undefined) return markDifferences(yours, next);
  return isAgreed ? { text } : markDifferences(normalizeText(text), normalizeText(ours));
}

/** Merges our change into the user's file, and keeps its line ends and byte order mark. */
export function mergeFile(name: string, versions: Versions, style: JsonStyle): MergedText {
  const [base, yours, next] = [
    normalizeText(versions.base),
    normalizeText(versions.yours),
    normalizeText(versions.next),
  ];
  if (base === next || yours === next) return { text: versions.yours };
  const plainVersions = { base, yours, next };
  const byLine = mergeLines(base, yours, next);
  const isSet = isIgnoreFile(name) && base !== yours;
  const { text, marked } = isSet
    ? mergeIgnored(plainVersions)
    : (mergeByKey(name, plainVersions, byLine, style) ?? byLine);
  return {
    text: text === yours ? versions.yours : encodedLike(versions.yours, text),
    ...(marked !== undefined && { marked: encodedLike(versions.yours, marked) }),
  };
}
