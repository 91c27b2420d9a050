import { isDeepStrictEqual } from 'node:util';

import { stringify } from 'smol-toml';

import { UserError } from '../../model/errors.ts';
import { lineEndingOf } from '../text.ts';
import { isRecord, valueAt } from '../unknown.ts';
import { parseToml } from './toml.ts';

const dotted = (keys: readonly string[]): string =>
  keys.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key))).join('.');

function inline(value: unknown): string {
  if (!isRecord(value))
    return stringify({ value })
      .replace('value = ', '')
      .trim()
      .replace(/^\[ (.*) \]$/, '[$1]');
  return `{ ${Object.entries(value)
    .map(([key, inner]) => `${dotted([key])} = ${inline(inner)}`)
    .join(', ')} }`;
}

/** The text with `line` as the first key of a table, which it starts at the end if it has none. */
function inTable(text: string, table: readonly string[], line: string): string {
  const eol = lineEndingOf(text);
  const header = `[${dotted(table)}]`;
  const lines = text.split(/(?<=\n)/);
  const index = lines.findIndex((one) => one.replace(/#.*|[\s\uFEFF]/g, '') === header && one.endsWith('\n'));
  if (index >= 0) return lines.toSpliced(index + 1, 0, line + eol).join('');
  const gap = text.trim() === '' ? '' : eol.repeat(text.endsWith('\n') ? 1 : 2);
  return `${text}${gap}${header}${eol}${line}${eol}`;
}

/** Returns the first of the edited texts that parses with the wanted value at `keys`. */
function firstValidEdit(edits: readonly string[], keys: readonly string[], wanted: unknown, name: string): string {
  const isSound = (edit: string): boolean => {
    try {
      return isDeepStrictEqual(structuredClone(valueAt(parseToml(edit, name), ...keys)), wanted);
    } catch {
      return false;
    }
  };
  const sound = edits.find(isSound);
  if (sound !== undefined) return sound;
  throw new UserError(
    `${name}: checkride cannot edit it safely. Set ${dotted(keys)} = ${inline(wanted)} there, then run the command again.`,
  );
}

/** Adds a key that is missing, and keeps every other byte. `name` is the file named in an error. */
export function addToml(text: string, keys: readonly string[], value: unknown, name: string): string {
  const line = (depth: number): string => `${dotted(keys.slice(depth))} = ${inline(value)}`;
  const inTables = keys.slice(1).map((_, index) => inTable(text, keys.slice(0, index + 1), line(index + 1)));
  const atTop = text.replace(/^\uFEFF?/, (mark) => mark + line(0) + lineEndingOf(text));
  return firstValidEdit([...inTables, atTop], keys, value, name);
}

/** Puts a string first in a list, or in front of a lone string. */
export function prependToml(text: string, keys: readonly string[], item: string, name: string): string {
  const assignment = new RegExp(String.raw`\b${keys.at(-1)}["']?\s*=\s*(?:(\[)|("[^"]*"|'[^']*'))`, 'g');
  const edits = [...text.matchAll(assignment)].map(({ 0: whole, 2: lone, index }) => {
    const edited = lone ? `${whole.slice(0, -lone.length)}[${inline(item)}, ${lone}]` : `${whole}${inline(item)}, `;
    return text.slice(0, index) + edited + text.slice(index + whole.length);
  });
  return firstValidEdit(edits, keys, [item, valueAt(parseToml(text, name), ...keys)].flat(), name);
}
