import { isDeepStrictEqual as isSame } from 'node:util';

import { patch as patchToml } from '@decimalturn/toml-patch';
import { isSeq, parseDocument } from 'yaml';

import { insertJsonItem, removeJson, setJson } from '../../lib/formats/json-edit.ts';
import { type JsonStyle, layOutJson } from '../../lib/formats/json-layout.ts';
import { parseJsonc } from '../../lib/formats/json.ts';
import { parseToml } from '../../lib/formats/toml.ts';
import { parseYaml } from '../../lib/formats/yaml.ts';
import { withMissingKeys } from './add-missing.ts';
import { editsBetween, type ValueEdit } from './edits.ts';

interface MergeSyntax {
  parse(text: string, name: string): unknown;
  patch(text: string, edits: readonly ValueEdit[], wanted: unknown, name: string): string;
}

function editJson(text: string, { kind, at, value }: ValueEdit, name: string): string {
  if (kind === 'remove') return removeJson(text, [...at], name);
  if (kind === 'add' && typeof at.at(-1) === 'number') return insertJsonItem(text, [...at], value, name);
  if (kind === 'set' || at.some((key) => typeof key === 'number')) return setJson(text, [...at], value, name);
  // `withMissingKeys` puts a new dependency where a package manager would.
  return withMissingKeys(
    name,
    text,
    at.reduceRight((inner, key) => ({ [key]: inner }), value),
  );
}

function patchYaml(text: string, edits: readonly ValueEdit[]): string {
  const document = parseDocument(text);
  for (const { kind, at, value } of edits) {
    const parent = document.getIn(at.slice(0, -1));
    if (kind === 'remove') document.deleteIn(at);
    else if (kind === 'add' && isSeq(parent)) parent.items.splice(Number(at.at(-1)), 0, document.createNode(value));
    else document.setIn(at, value);
  }
  const indent = /^ +(?=[^\s#])/m.exec(text)?.[0].length ?? 2;
  return document.toString({
    indent,
    lineWidth: 0,
    flowCollectionPadding: /\{ \w/.test(text),
    singleQuote: !text.includes(': "'),
  });
}

function syntaxOf(name: string): MergeSyntax | undefined {
  if (name.endsWith('.toml')) return { parse: parseToml, patch: (text, _, wanted) => patchToml(text, wanted) };
  if (/\.ya?ml$/.test(name)) return { parse: parseYaml, patch: patchYaml };
  if (!/\.jsonc?$/.test(name)) return undefined;
  return {
    parse: parseJsonc,
    patch: (text, edits) => edits.reduce((edited, edit) => editJson(edited, edit, name), text),
  };
}

/** Parses a JSON, YAML or TOML file. It returns `undefined` for any other file, and for one that does not parse. */
export function valueIn(name: string, text: string): unknown {
  try {
    return structuredClone(syntaxOf(name)?.parse(text, name));
  } catch {
    return undefined;
  }
}

/** Edits the text in place so that it parses as `wanted`, or returns `undefined` when that cannot be done exactly. */
export function withValue(name: string, text: string, wanted: unknown, style: JsonStyle): string | undefined {
  const value = valueIn(name, text);
  const edits = editsBetween(value, wanted);
  if (edits.length === 0) return text;
  let patched: string | undefined;
  try {
    patched = syntaxOf(name)?.patch(text, edits, wanted, name);
  } catch {
    return undefined;
  }
  const result = patched === undefined ? undefined : valueIn(name, patched);
  if (!isSame(result, wanted)) return undefined;
  // A file that the formatter had laid out must still pass it.
  const laidOut = (data: unknown): string => layOutJson(data, name, { ...style, lineEnding: '\n' });
  return laidOut(value) === text ? laidOut(result) : patched;
}
