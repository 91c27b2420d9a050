import { parseMarkdown, type Token } from '../../../lib/formats/markdown.ts';

export interface Fence {
  /** The number of its opening line. */
  readonly line: number;
  /** How far its code is indented in the document. */
  readonly indent: number;
  readonly extension: string;
  readonly code: string;
}

const EXTENSIONS: Readonly<Record<string, string>> = { ts: 'ts', typescript: 'ts', tsx: 'tsx', mts: 'mts', cts: 'cts' };

/** The TypeScript fences that follow a tag, and the lines of the tags that none follows. */
export function taggedFences(markdown: string, tagPattern: RegExp): { fences: Fence[]; strayTags: number[] } {
  const fences: Fence[] = [];
  const strayTags: number[] = [];
  const { tokens, lines } = parseMarkdown(markdown);
  const isTag = ({ type, content }: Token): boolean => type.startsWith('html_') && tagPattern.test(content);
  for (const [index, token] of tokens.entries()) {
    if (!isTag(token) && !token.children?.some(isTag)) continue;
    const next = tokens[index + 1];
    const extension =
      next?.type === 'fence' ? EXTENSIONS[/^\w*/.exec(next.info.trim())?.[0].toLowerCase() ?? ''] : undefined;
    if (next?.map && extension) {
      const indent = lines[next.map[0]]?.indexOf(next.markup) ?? 0;
      fences.push({ line: next.map[0] + 1, indent, extension, code: next.content });
    } else strayTags.push((token.map?.[0] ?? 0) + 1);
  }
  return { fences, strayTags };
}
