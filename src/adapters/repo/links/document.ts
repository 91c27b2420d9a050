import GithubSlugger from 'github-slugger';
import { Parser } from 'htmlparser2';
import type { Nodes } from 'mdast';
import { toString } from 'mdast-util-to-string';

import { parseMarkdown } from '../../../repo/markdown.ts';

export interface Link {
  readonly url: string;
  readonly line: number;
  readonly column: number;
}

/** All that the link check needs of one Markdown file. */
export interface Document {
  readonly links: Link[];
  /** In lower case. */
  readonly anchors: string[];
  /** Full references, `[text][label]`, whose label has no definition. `url` is the label. */
  readonly undefinedReferences: Link[];
}

const LINK_ATTRIBUTES: Readonly<Record<string, string>> = {
  a: 'href',
  img: 'src',
  source: 'src',
  video: 'src',
  audio: 'src',
};

/** Brackets that follow a word, as in `grid[row][column]`, are prose. */
const FULL_REFERENCE = /(?<![\w\]\\)])!?\[[^[\]\n]+\]\[([^[\]\n]*[^\d[\]\n][^[\]\n]*)\]/g;

/** The `{#id}` by which many site generators let a heading name its anchor. */
const CUSTOM_ID = /\s*\{#([^\s{}]+)\}$/;

function placeIn(node: Nodes, text: string, offset: number): Omit<Link, 'url'> {
  const { line = 1, column = 1 } = node.position?.start ?? {};
  const before = text.slice(0, offset).split('\n');
  return { line: line + before.length - 1, column: (before.length > 1 ? 1 : column) + (before.at(-1)?.length ?? 0) };
}

function readHtml(node: Nodes, html: string, document: Document): void {
  const parser: Parser = new Parser({
    onopentag(tag, attributes) {
      for (const anchor of [attributes['id'], attributes['name']])
        if (anchor) document.anchors.push(anchor.toLowerCase());
      const url = attributes[LINK_ATTRIBUTES[tag] ?? ''];
      if (url !== undefined) document.links.push({ url, ...placeIn(node, html, parser.startIndex) });
    },
  });
  parser.end(html);
}

export function readDocument(text: string): Document {
  const document: Document = { links: [], anchors: [], undefinedReferences: [] };
  const slugger = new GithubSlugger();
  const pending: Nodes[] = [parseMarkdown(text)];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if ('url' in node) document.links.push({ url: node.url, ...placeIn(node, '', 0) });
    else if (node.type === 'html') readHtml(node, node.value, document);
    else if (node.type === 'heading') {
      const title = toString(node, { includeHtml: false, includeImageAlt: false });
      document.anchors.push(slugger.slug(title), ...(CUSTOM_ID.exec(title.toLowerCase())?.slice(1) ?? []));
    } else if (node.type === 'text' && node.value.includes('][')) {
      // The source, unlike the value, still shows which brackets are escaped.
      const source = text.slice(node.position?.start.offset, node.position?.end.offset);
      for (const match of source.matchAll(FULL_REFERENCE)) {
        document.undefinedReferences.push({ url: match[1] ?? '', ...placeIn(node, source, match.index) });
      }
    }
    if ('children' in node) for (const child of node.children.toReversed()) pending.push(child);
  }
  return document;
}
