import { parseMarkdown, plainTextOf, type Token } from '../../lib/formats/markdown.ts';
import { UserError } from '../../model/errors.ts';
import type { YamlBlock } from './frontmatter.ts';

export interface Heading {
  readonly depth: number;
  readonly title: string;
  readonly line: number;
  /** The first line after the heading and its frontmatter. */
  readonly bodyLine: number;
  /** The first line after its section. The next heading of the same or a higher level ends the section. */
  endLine: number;
  readonly frontmatter: YamlBlock | undefined;
}

/** The parts of a Markdown file that rules are read from. Lines count from 1. */
export interface Outline {
  readonly source: string;
  readonly lines: readonly string[];
  readonly frontmatter: YamlBlock | undefined;
  readonly headings: readonly Heading[];
}

/** Whether a heading may carry frontmatter, given the headings before it. Elsewhere `---` is a horizontal line. */
type MayHaveFrontmatter = (heading: Pick<Heading, 'depth' | 'title'>, before: readonly Heading[]) => boolean;

const MAX_BYTES = 1024 * 1024;
/** The parser's memory grows with the number of lines, so those are limited too. */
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
function assertNotFrontmatter(token: Token, lines: readonly string[], source: string): void {
  if (token.type !== 'paragraph_open' && token.type !== 'heading_open') return;
  const key = /^(modes|inclusions|reminder(?:Timed|Prompt)\w+):/.exec(lines[startOf(token) - 1] ?? '')?.[1];
  if (key === undefined) return;
  throw new UserError(
    `${source}:${startOf(token)}: "${key}" is frontmatter. Put it between two "---" lines, straight under its rule's heading.`,
  );
}

/** With an unusual space after the `#`, Markdown reads a heading as text, and its rule would go unchecked. */
function assertNoLostHeading(token: Token, lines: readonly string[], source: string): void {
  const index = lines.slice(startOf(token) - 1, endOf(token)).findIndex((line) => /^#{1,6}[^\S \t\r]+\S/.test(line));
  if (index === -1) return;
  throw new UserError(
    `${source}:${startOf(token) + index}: a non-breaking or wide space follows the "#". Type a plain one.`,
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

export function outlineOf(text: string, source: string, mayHaveFrontmatter: MayHaveFrontmatter): Outline {
  assertReadable(text, source);
  const { lines, tokens, frontmatter: top } = parseMarkdown(text, true);
  const headings: Heading[] = [];
  let enclosing: Heading[] = [];
  for (const [index, token] of tokens.entries()) {
    if (token.level > 0 || !token.map) continue;
    // To Markdown, frontmatter under a heading is more Markdown: its comments and its last line look like headings.
    if (startOf(token) < (headings.at(-1)?.bodyLine ?? 0)) continue;
    assertNotFrontmatter(token, lines, source);
    if (token.type === 'paragraph_open') assertNoLostHeading(token, lines, source);
    if (token.type !== 'heading_open') continue;
    const named = {
      depth: Number(token.tag.slice(1)),
      title: plainTextOf(tokens[index + 1])
        .replaceAll(/\s+/g, ' ')
        .trim(),
    };
    const frontmatter = mayHaveFrontmatter(named, headings) ? blockAfter(lines, endOf(token), source) : undefined;
    const bodyLine = frontmatter ? frontmatter.line + frontmatter.lines.length + 2 : endOf(token) + 1;
    const heading = { ...named, line: startOf(token), bodyLine, endLine: lines.length + 1, frontmatter };
    for (const outer of enclosing) if (outer.depth >= heading.depth) outer.endLine = heading.line;
    enclosing = [...enclosing.filter(({ depth }) => depth < heading.depth), heading];
    headings.push(heading);
  }
  return { source, lines, frontmatter: top && { lines: top, line: 1 }, headings };
}
