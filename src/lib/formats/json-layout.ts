import path from 'node:path';

export interface JsonStyle {
  readonly useTabs: boolean;
  readonly indentWidth: number;
  readonly lineWidth: number;
  readonly lineEnding: string;
}

export function indentOf({ useTabs, indentWidth }: JsonStyle): string {
  return useTabs ? '\t' : ' '.repeat(indentWidth);
}

const LIST_OF_SCALARS = /^([ \t]*)(.*)\[\n((?:\1[ \t]+[^\s[\]{].*\n)+)\1\](,?)$/gm;

/** JSON as Prettier and Biome lay it out: a short list stays on one line, but for in `package.json`. */
export function layOutJson(data: unknown, file: string, style: JsonStyle): string {
  const text = `${JSON.stringify(data, null, indentOf(style))}\n`;
  const joined = text.replaceAll(
    LIST_OF_SCALARS,
    (whole, indent: string, key: string, items: string, comma: string) => {
      const line = `${indent}${key}[${items.trim().replaceAll(/\n\s*/g, ' ')}]${comma}`;
      const width = line.replaceAll('\t', ' '.repeat(style.indentWidth)).length;
      return width <= style.lineWidth && path.basename(file) !== 'package.json' ? line : whole;
    },
  );
  return joined.replaceAll('\n', style.lineEnding);
}
