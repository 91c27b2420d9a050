import { isDeepStrictEqual } from 'node:util';

import { serialize } from '../../../generators/serialize.ts';
import { insertJson, setJson } from '../../lib/formats/json-edit.ts';
import { parseJsonc } from '../../lib/formats/json.ts';
import { addToml, prependToml } from '../../lib/formats/toml-edit.ts';
import { parseToml } from '../../lib/formats/toml.ts';
import { lineEndingOf, splitLines } from '../../lib/text.ts';
import { isRecord, valueAt } from '../../lib/unknown.ts';
import type { Draft } from '../../project/draft.ts';

// These functions add to a user's file what it lacks of `ours`, and change nothing else. Whatever `before` also has was
// offered earlier, so it is not added again.

interface KeyEditor {
  parse(text: string, name: string): unknown;
  addKey(text: string, keys: readonly string[], value: unknown, name: string): string;
  addItem(text: string, keys: readonly string[], item: unknown, name: string): string;
}

/** Picks the sibling that a new key goes above. Adding the key last would put a comma on one of the user's lines. */
function siblingBelow(keys: readonly string[], siblings: readonly string[]): string | undefined {
  const key = keys.at(-1) ?? '';
  // Dependencies stay sorted even so, because linters such as sherif fail otherwise.
  if (/dependencies$/i.test(keys.at(-2) ?? '')) return siblings.find((sibling) => sibling > key);
  if (keys.length > 1) return siblings[0];
  return siblings.find((sibling) => sibling === 'devDependencies') ?? siblings.at(-1);
}

const JSON_SYNTAX: KeyEditor = {
  parse: parseJsonc,
  addKey(text, keys, value, name) {
    const parent = valueAt(parseJsonc(text, name), ...keys.slice(0, -1));
    const below =
      name.endsWith('package.json') && isRecord(parent) ? siblingBelow(keys, Object.keys(parent)) : undefined;
    return below === undefined
      ? setJson(text, [...keys], value, name)
      : insertJson(text, [...keys], value, below, name);
  },
  addItem: (text, keys, item, name) => setJson(text, [...keys, -1], item, name),
};

const TOML_SYNTAX: KeyEditor = {
  parse: parseToml,
  addKey(text, keys, value, name) {
    // A tool's options stay one inline table.
    const isTable = isRecord(value) && (keys.length === 1 || keys[0] !== 'tools');
    if (!isTable) return addToml(text, keys, value, name);
    const entries = Object.entries<unknown>(Object(value)).toReversed();
    return entries.reduce((edited, [key, inner]) => TOML_SYNTAX.addKey(edited, [...keys, key], inner, name), text);
  },
  addItem: (text, keys, item, name) => prependToml(text, keys, String(item), name),
};

function withKeys(
  syntax: KeyEditor,
  name: string,
  text: string,
  ours: unknown,
  before: unknown,
  keys: readonly string[] = [],
): string {
  const [wanted, old] = [valueAt(ours, ...keys), valueAt(before, ...keys)];
  const theirs = valueAt(syntax.parse(text, name), ...keys);
  if (isDeepStrictEqual(wanted, old)) return text;
  if (theirs === undefined && old === undefined) return syntax.addKey(text, keys, wanted, name);
  if (isRecord(wanted) && (isRecord(theirs) || theirs === undefined)) {
    return Object.keys(wanted).reduce(
      (edited, key) => withKeys(syntax, name, edited, ours, before, [...keys, key]),
      text,
    );
  }
  // A JSON list that checkride never wrote to, such as a tool's arguments, is one value and gets no new items.
  const isSet =
    Array.isArray(wanted) &&
    (syntax === TOML_SYNTAX ? theirs !== undefined : Array.isArray(theirs) && old !== undefined);
  const known = [theirs, old].flat();
  const items: unknown[] = isSet ? wanted.filter((item) => !known.some((one) => isDeepStrictEqual(one, item))) : [];
  return items.reduce<string>((edited, item) => syntax.addItem(edited, keys, item, name), text);
}

/** Adds the missing keys to the text of a JSON or TOML file. `name` decides the syntax. */
export function withMissingKeys(name: string, text: string, ours: unknown, before?: unknown): string {
  return withKeys(name.endsWith('.toml') ? TOML_SYNTAX : JSON_SYNTAX, name, text, ours, before);
}

/** Adds the keys of `ours` that a JSON or TOML file lacks, or creates it. */
export function addKeys(draft: Draft, file: string, ours: unknown, before?: unknown): void {
  draft.edit(file, (text) => (text === undefined ? serialize(file, ours) : withMissingKeys(file, text, ours, before)));
}

/** Adds the missing lines to an ignore file. `/dist`, `dist` and `dist/` count as the same line. */
export function withMissingLines(text: string, ours: string, before: string = ''): string {
  const normalize = (line: string): string => line.trim().replaceAll(/^\/|\/$/g, '');
  const present = new Set([...splitLines(text), ...splitLines(before)].map(normalize));
  const missing = splitLines(ours).filter((line) => line !== '' && !present.has(normalize(line)));
  const eol = lineEndingOf(text);
  return missing.length === 0 ? text : `${text}${/(^|\n)$/.test(text) ? '' : eol}${missing.join(eol)}${eol}`;
}
