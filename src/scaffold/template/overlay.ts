import { JSON_STYLE, serialize } from '../../../generators/serialize.ts';
import { valueAt } from '../../lib/unknown.ts';
import { withMissingLines } from '../merge/add-missing.ts';
import { isIgnoreFile, normalizeText } from '../merge/file.ts';
import { valueIn, withValue } from '../merge/syntaxes.ts';
import { isCommandLine, isList, isTable } from '../merge/values.ts';
import type { Layer } from './record.ts';

const isWords = (value: unknown): value is readonly string[] =>
  isList(value) && value.every((item) => typeof item === 'string');

function laidOver(under: unknown, over: unknown, key: string = ''): unknown {
  if (isWords(under) && isWords(over) && !isCommandLine(key)) return [...new Set([...under, ...over])];
  if (!isTable(under) || !isTable(over)) return over === undefined ? under : over;
  const names = Object.keys({ ...under, ...over });
  return Object.fromEntries(names.map((name) => [name, laidOver(valueAt(under, name), valueAt(over, name), name)]));
}

/** Lays a template's file over the shape's. Keys and ignore lines are added, and any other kind of file is replaced. */
export function overlay(file: string, under: string | undefined, layer: Layer | undefined): string | undefined {
  if (!layer) return under;
  const { text, replaces } = layer;
  if (under === undefined || text === undefined || replaces) return text;
  if (isIgnoreFile(file)) return withMissingLines(under, normalizeText(text));
  const [below, above] = [valueIn(file, under), valueIn(file, text)];
  if (!isTable(below) || !isTable(above)) return text;
  const value = laidOver(below, above);
  return withValue(file, under, value, JSON_STYLE) ?? serialize(file, value);
}
