import { isNode, parseDocument, type YAMLMap, type YAMLSeq } from 'yaml';

// These edit the text, because printing the parsed document again would change the user's other lines.

export interface TextInsertion {
  readonly at: number;
  readonly text: string;
}

/** Spaces up to the column of an offset. */
const indentAt = (text: string, offset: number): string => ' '.repeat(offset - text.lastIndexOf('\n', offset - 1) - 1);

/** Adds an entry as the second of a map, so that the first keeps its line. The entry may have several lines. */
export function addYamlKey(text: string, map: YAMLMap, entry: string, eol: string): TextInsertion | undefined {
  const [first] = map.items;
  if (!isNode(first?.key) || !isNode(first.value) || !first.key.range || !first.value.range) return undefined;
  if (map.flow) return { at: first.value.range[1], text: `, ${entry}` };
  const end = text.slice(0, first.value.range[2]).trimEnd().length;
  return { at: end, text: `${eol}${indentAt(text, first.key.range[0])}${entry}` };
}

/** Adds items at the start of a list that has some. */
export function addYamlItems(
  text: string,
  list: YAMLSeq,
  items: readonly string[],
  eol: string,
): TextInsertion | undefined {
  const at = list.range?.[0];
  if (at === undefined) return undefined;
  if (list.flow) return { at: at + 1, text: items.map((item) => `${item}, `).join('') };
  return { at, text: items.map((item) => `- ${item}${eol}${indentAt(text, at)}`).join('') };
}

/** Returns `undefined` when the result would not parse. */
export function withInsertions(text: string, insertions: readonly TextInsertion[]): string | undefined {
  const edited = insertions
    .toSorted((a, b) => b.at - a.at)
    .reduce((whole, { at, text: added }) => whole.slice(0, at) + added + whole.slice(at), text);
  return parseDocument(edited).errors.length === 0 ? edited : undefined;
}
