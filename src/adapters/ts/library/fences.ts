import { visit } from 'unist-util-visit';

import { parseMarkdown } from '../../../repo/markdown.ts';

export interface Fence {
  /** Of its opening line. */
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
  visit(parseMarkdown(markdown), 'html', (tag, index = 0, parent) => {
    if (!tagPattern.test(tag.value)) return;
    const next = parent?.children[index + 1];
    const extension =
      next?.type === 'code' ? EXTENSIONS[/^\w*/.exec(next.lang ?? '')?.[0].toLowerCase() ?? ''] : undefined;
    if (next?.type === 'code' && next.position && extension) {
      const { line, column } = next.position.start;
      fences.push({ line, indent: column - 1, extension, code: next.value });
    } else strayTags.push(tag.position?.start.line ?? 1);
  });
  return { fences, strayTags };
}
