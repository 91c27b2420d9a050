import type { RootContent } from 'mdast';
import { toString } from 'mdast-util-to-string';

import { UserError } from '../../core/errors.ts';
import { parseMarkdown } from '../../repo/markdown.ts';
import type { YamlBlock } from './frontmatter.ts';

export interface Heading {
  readonly depth: number;
  readonly title: string;
  readonly line: number;
  /** The first line after the heading and its frontmatter. */
  readonly bodyLine: number;
  readonly frontmatter: YamlBlock | undefined;
}

/** A Markdown file, as far as rules go. Lines count from 1. */
export interface Outline {
  readonly source: string;
  readonly lines: readonly string[];
  readonly frontmatter: YamlBlock | undefined;
  readonly headings: readonly Heading[];
}

/** Whether a heading may carry frontmatter, given the headings before it. Elsewhere `---` is a horizontal line. */
export type HoldsRules = (heading: Pick<Heading, 'depth' | 'title'>, before: readonly Heading[]) => boolean;

/** Some Markdown takes the parser far longer than its length suggests. */
const MAX_BYTES = 64 * 1024;

const isFence = (line: string): boolean => /^---\s*$/.test(line);
const startOf = (node: RootContent): number => node.position?.start.line ?? 0;
const endOf = (node: RootContent): number => node.position?.end.line ?? 0;

function blockAfter(lines: readonly string[], headingEnd: number, source: string): YamlBlock | undefined {
  let open = headingEnd;
  while (lines[open]?.trim() === '') open += 1;
  if (!isFence(lines[open] ?? '')) return undefined;
  const close = lines.findIndex((line, index) => index > open && isFence(line));
  if (close !== -1) return { lines: lines.slice(open + 1, close), line: open + 1 };
  throw new UserError(
    `${source}:${open + 1}: this frontmatter has no closing "---". Add one, or write *** for a horizontal line.`,
  );
}

/** Settings that stray from their heading would otherwise be read as part of the rule's text. */
function assertNotFrontmatter(node: RootContent, lines: readonly string[], source: string): void {
  if (node.type !== 'paragraph' && node.type !== 'heading') return;
  const key = /^(modes|inclusions|reminder(?:Timed|Prompt)\w+):/.exec(lines[startOf(node) - 1] ?? '')?.[1];
  if (key === undefined) return;
  throw new UserError(
    `${source}:${startOf(node)}: "${key}" is frontmatter. Put it between two "---" lines, straight under its rule's heading.`,
  );
}

function blocksIn(text: string, source: string): RootContent[] {
  try {
    return parseMarkdown(text).children;
  } catch (error) {
    if (error instanceof RangeError) throw new UserError(`${source}: the Markdown is nested too deeply. Flatten it.`);
    throw error;
  }
}

export function outlineOf(text: string, source: string, holdsRules: HoldsRules): Outline {
  if (text.includes('\0')) throw new UserError(`${source}:1: the file is not UTF-8. Save it as UTF-8.`);
  if (Buffer.byteLength(text) > MAX_BYTES) {
    throw new UserError(`${source} is larger than the limit of ${MAX_BYTES / 1024} kB for a file of rules. Split it.`);
  }
  const lines = text.replace(/^\uFEFF/, '').split(/\r\n?|\n/);
  const nodes = blocksIn(lines.join('\n'), source);
  const headings: Heading[] = [];
  for (const node of nodes) {
    // To Markdown, frontmatter under a heading is more Markdown: its comments and its last line look like headings.
    if (startOf(node) < (headings.at(-1)?.bodyLine ?? 0)) continue;
    assertNotFrontmatter(node, lines, source);
    if (node.type !== 'heading') continue;
    const named = { depth: node.depth, title: toString(node).replaceAll(/\s+/g, ' ').trim() };
    const frontmatter = holdsRules(named, headings) ? blockAfter(lines, endOf(node), source) : undefined;
    const bodyLine = frontmatter ? frontmatter.line + frontmatter.lines.length + 2 : endOf(node) + 1;
    headings.push({ ...named, line: startOf(node), bodyLine, frontmatter });
  }
  const [first] = nodes;
  const frontmatter = first?.type === 'yaml' ? { lines: first.value.split('\n'), line: 1 } : undefined;
  return { source, lines, frontmatter, headings };
}
