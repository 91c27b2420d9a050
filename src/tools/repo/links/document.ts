import GithubSlugger from 'github-slugger';
import { Parser } from 'htmlparser2';

import { parseMarkdown, plainTextOf, type Token } from '../../../lib/formats/markdown.ts';
import { stringAt } from '../../../lib/unknown.ts';

export interface Link {
  readonly url: string;
  readonly line: number;
  readonly column: number;
}

/** All that the link check needs of one Markdown file. */
export interface Document {
  readonly links: Link[];
  /** The file is UTF-16, so its links cannot be read. */
  readonly isUnreadable?: true;
  /** The anchors that the file defines, in lower case. */
  readonly anchors: string[];
  /** Full references, `[text][label]`, whose label has no definition. `url` is the label. */
  readonly undefinedReferences: Link[];
}

/** Maps an offset in a block's text to a position in the file. Each offset must be at least the previous one. */
type Locate = (offset: number) => Omit<Link, 'url'>;

const LINK_ATTRIBUTES: Readonly<Record<string, string>> = {
  a: 'href',
  img: 'src',
  source: 'src',
  video: 'src',
  audio: 'src',
};

/** The `{#id}` by which many site generators let a heading name its anchor. */
const CUSTOM_ID = /\{#([^\s{}]+)\}$/;

/** A block's text lacks the markers of its lists, quotes and tables, so each of its lines is looked for in the source. */
function locator(text: string, firstLine: number, source: readonly string[]): Locate {
  const lines = text.split('\n');
  let [index, start] = [0, 0];
  let margin: number | undefined;
  return (offset) => {
    for (; index < lines.length - 1 && offset > start + (lines[index]?.length ?? 0); index += 1) {
      start += (lines[index]?.length ?? 0) + 1;
      margin = undefined;
    }
    margin ??= Math.max(0, source[firstLine + index]?.indexOf(lines[index] ?? '') ?? 0);
    return { line: firstLine + index + 1, column: margin + offset - start + 1 };
  };
}

function readHtml(html: string, locate: Locate, document: Document): void {
  const parser: Parser = new Parser({
    onopentag(tag, attributes) {
      for (const anchor of [attributes['id'], attributes['name']])
        if (anchor) document.anchors.push(anchor.toLowerCase());
      const url = attributes[LINK_ATTRIBUTES[tag] ?? ''];
      if (url !== undefined) document.links.push({ url, ...locate(parser.startIndex) });
    },
  });
  parser.end(html);
}

function readInline(inline: Token, locate: Locate, document: Document): void {
  for (const token of inline.children ?? []) {
    const offset = token.map?.[0] ?? 0;
    if (token.type === 'html_inline') readHtml(token.content, (within) => locate(offset + within), document);
    else if (token.type === 'undefined_reference')
      document.undefinedReferences.push({ url: token.info, ...locate(offset) });
    // A reference is checked once, at its definition.
    else if (stringAt(token.meta, 'label') !== undefined) continue;
    else if (token.type === 'image') document.links.push({ url: String(token.attrGet('src')), ...locate(offset) });
    else if (token.type === 'link_open' && token.markup !== 'autolink') {
      document.links.push({ url: String(token.attrGet('href')), ...locate(offset - 1) });
    }
  }
}

export function readDocument(text: string): Document {
  const document: Document = { links: [], anchors: [], undefinedReferences: [] };
  const slugger = new GithubSlugger();
  const { tokens, lines, references } = parseMarkdown(text);
  // A table's cells have no lines of their own, and take their row's.
  let line = 0;
  for (const [index, token] of tokens.entries()) {
    line = token.map?.[0] ?? line;
    if (token.type === 'inline') readInline(token, locator(token.content, line, lines), document);
    else if (token.type === 'html_block') readHtml(token.content, locator(token.content, line, lines), document);
    else if (token.type === 'heading_open') {
      const title = plainTextOf(tokens[index + 1]);
      document.anchors.push(slugger.slug(title), ...(CUSTOM_ID.exec(title.toLowerCase())?.slice(1) ?? []));
    } else if (token.type === 'reference_definition') {
      const label = stringAt(token.meta, 'label') ?? '';
      const url = label.startsWith('^') ? undefined : references[label]?.href;
      if (url !== undefined) document.links.push({ url, line: line + 1, column: (lines[line]?.indexOf('[') ?? 0) + 1 });
    }
  }
  return document;
}
