import { stringify as toToml } from 'smol-toml';
import { stringify as toYaml } from 'yaml';

import { type JsonStyle, layOutJson } from '../src/lib/formats/json-layout.ts';

/** The width that generated files keep to, which `.editorconfig` tells formatters. */
export const LINE_WIDTH = 100;

export const JSON_STYLE: JsonStyle = { useTabs: false, indentWidth: 2, lineWidth: LINE_WIDTH, lineEnding: '\n' };

/** Lays out arrays as formatters do: without spaces inside the brackets, and an item to a line if they are long. */
function layOutToml(text: string): string {
  return text.replaceAll(/^(.*) = \[ (.*) \]$/gm, (_line, key: string, items: string) => {
    const line = `${key} = [${items}]`;
    return line.length <= LINE_WIDTH ? line : `${key} = [\n  ${items.replaceAll('", "', '",\n  "')},\n]`;
  });
}

/** Writes a value as TOML, YAML or JSON, according to the file's extension. */
export function serialize(file: string, data: unknown): string {
  if (file.endsWith('.toml')) return `${layOutToml(toToml(data).trim())}\n`;
  if (/\.ya?ml$/.test(file)) return toYaml(data, { lineWidth: 0, singleQuote: true, aliasDuplicateObjects: false });
  return layOutJson(data, file, JSON_STYLE);
}
