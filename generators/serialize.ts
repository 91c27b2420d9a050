import path from 'node:path';

import { stringify as toToml } from 'smol-toml';
import { stringify as toYaml } from 'yaml';

/** The width that generated files keep to, which `.editorconfig` tells formatters. */
export const LINE_WIDTH = 100;

const LIST_OF_SCALARS = /^( *)(.*)\[\n((?:\1 {2}[^\s[{].*\n)+)\1\](,?)$/gm;

/** JSON as prettier and biome lay it out: a short list stays on one line, but for in `package.json`. */
function toJson(data: unknown, file: string): string {
  const text = `${JSON.stringify(data, null, 2)}\n`;
  if (path.basename(file) === 'package.json') return text;
  return text.replaceAll(LIST_OF_SCALARS, (whole, indent: string, key: string, items: string, comma: string) => {
    const line = `${indent}${key}[${items.trim().replaceAll(/\n */g, ' ')}]${comma}`;
    return line.length <= LINE_WIDTH ? line : whole;
  });
}

/** A value in the syntax that the file's extension names. */
export function serialize(file: string, data: unknown): string {
  if (file.endsWith('.toml')) return `${toToml(data).trim()}\n`;
  if (/\.ya?ml$/.test(file)) return toYaml(data, { lineWidth: 0, singleQuote: true, aliasDuplicateObjects: false });
  return toJson(data, file);
}
