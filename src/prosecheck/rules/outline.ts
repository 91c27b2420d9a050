import { parseMarkdown, plainTextOf, type Token } from '../../lib/formats/markdown.ts';
import { UserError } from '../../model/errors.ts';
import type { YamlBlock } from './frontmatter.ts';

export interface Heading {
  readonly depth: number;
  readonly title: string;
  readonly line: number;
  /** The first line after the heading and its frontmatter. */
  readonly bodyLine: number;
  /** The first line after its section, which the next heading that is no deeper ends. */
  endLine: number;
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
type HoldsRules = (heading: Pick<Heading, 'depth' | 'title'>, before: readonly Heading[]) => boolean;

const MAX_BYTES = 1024 * 1024;
/** Parsed Markdown costs memory by the line. */
const MAX_LINES = 50_000;

const isFence = (line: string): boolean => /^---\s*$/.test(line);
const startOf = ({ map }: Token): number => (map?.[0] ?? 0) + 1;
const endOf = ({ map }: Token): number => map?.[1] ?? 0;

function blockAfter(lines: readonly string[], headingEnd: number, source: string): YamlBlock | undefined {
  let open = headingEnd;
  while (lines[open]?.trim() === '') open += 1;
  if (!isFence(lines[open] ?? '')) return undefined;
  let close = open + 1;
  while (close < lines.length && !isFence(lines[close] ?? '')) close += 1;
  if (close < lines.length) return { lines: lines.slice(open + 1, close), line: open + 1 };
  throw new UserError(
    `${source}:${open + 1}: this frontmatter has no closing "---". Add one, or write *** for a horizontal line.`,
  );
}

/** Settings that stray from their heading would otherwise be read as part of the rule's text. */
function assertNotFrontmatter(node: Token, lines: readonly string[], source: string): void {
  if (node.type !== 'paragraph_open' && node.type !== 'heading_open') return;
  const key = /^(modes|inclusions|reminder(?:Timed|Prompt)\w+):/.exec(lines[startOf(node) - 1] ?? '')?.[1];
  if (key === undefined) return;
  throw new UserError(
    `${source}:${startOf(node)}: "${key}" is frontmatter. Put it between two "---" lines, straight under its rule's heading.`,
  );
}

/** It looks like a heading but is text to Markdown, so its rule would go unchecked. */
function assertNoLostHeading(node: Token, lines: readonly string[], source: string): void {
  const index = lines.slice(startOf(node) - 1, endOf(node)).findIndex((line) => /^#{1,6}[^\S \t\r]+\S/.test(line));
  if (index === -1) return;
  throw new UserError(
    `${source}:${startOf(node) + index}: a non-breaking or wide space follows the "#". Type a plain one.`,
  );
}

function assertReadable(text: string, source: string): void {
  if (text.includes('\0')) throw new UserError(`${source}:1: the file is not UTF-8. Save it as UTF-8.`);
  if (Buffer.byteLength(text) > MAX_BYTES) {
    throw new UserError(`${source} is larger than the limit of 1 MB for a file of rules. Split it.`);
  }
  if (text.trimEnd().split(/\r\n?|\n/, MAX_LINES + 1).length > MAX_LINES) {
    throw new UserError(`${source} is longer than the limit of 50,000 lines for a file of rules. Split it.`);
  }
}

export function outlineOf(text: string, source: string, holdsRules: HoldsRules): Outline {
  assertReadable(text, source);
  const { lines, tokens, frontmatter: top } = parseMarkdown(text, true);
  const headings: Heading[] = [];
  let open: Heading[] = [];
  for (const [index, node] of tokens.entries()) {
    if (node.level > 0 || !node.map) continue;
    // To Markdown, frontmatter under a heading is more Markdown: its comments and its last line look like headings.
    if (startOf(node) < (headings.at(-1)?.bodyLine ?? 0)) continue;
    assertNotFrontmatter(node, lines, source);
    if (node.type === 'paragraph_open') assertNoLostHeading(node, lines, source);
    if (node.type !== 'heading_open') continue;
    const named = {
      depth: Number(node.tag.slice(1)),
      title: plainTextOf(tokens[index + 1])
        .replaceAll(/\s+/g, ' ')
        .trim(),
    };
    const frontmatter = holdsRules(named, headings) ? blockAfter(lines, endOf(node), source) : undefined;
    const bodyLine = frontmatter ? frontmatter.line + frontmatter.lines.length + 2 : endOf(node) + 1;
    const heading = { ...named, line: startOf(node), bodyLine, endLine: lines.length + 1, frontmatter };
    for (const outer of open) if (outer.depth >= heading.depth) outer.endLine = heading.line;
    open = [...open.filter(({ depth }) => depth < heading.depth), heading];
    headings.push(heading);
  }
  return { source, lines, frontmatter: top && { lines: top, line: 1 }, headings };
}
