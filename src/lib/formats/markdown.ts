import MarkdownIt, { type Token } from 'markdown-it';

import { withoutBom } from '../text.ts';

export type { Token };

/** Markdown as GitHub reads it. A token's `map` counts lines from 0. */
export interface Markdown {
  readonly lines: readonly string[];
  /** The lines between the `---` or `+++` at the top. */
  readonly frontmatter: readonly string[] | undefined;
  readonly tokens: readonly Token[];
  /** Each reference's destination, by its label in upper case. */
  readonly references: Readonly<Record<string, { readonly href: string }>>;
}

/** Brackets that follow a word, as in `grid[row][column]`, are prose. So are `[1][2]` and footnotes. */
const FULL_REFERENCE = /(?<![\w\]\\)])\[[^[\]\n]{1,999}\]\[(?!\^|\d+\])([^[\]\n]{1,999})\]/y;

const parser = new MarkdownIt({ html: true });
parser.normalizeLink = (url) => url;
parser.core.ruler.disable('strip_references');

// An inline token has no position of its own, so each notes its offset in its block's text.
parser.inline.State = class extends parser.inline.State {
  override push(...args: Parameters<InstanceType<typeof parser.inline.State>['push']>): Token {
    return Object.assign(super.push(...args), { map: [this.pos, this.pos] });
  }
};

// Where the rule for links has failed, `[text][label]` has no definition.
parser.inline.ruler.after('link', 'undefined_reference', (state, silent) => {
  FULL_REFERENCE.lastIndex = state.pos;
  const label = silent ? undefined : FULL_REFERENCE.exec(state.src)?.[1];
  if (label !== undefined) state.push('undefined_reference', '', 0).info = label;
  return false;
});

parser.block.State = class extends parser.block.State {
  override push(...args: Parameters<InstanceType<typeof parser.block.State>['push']>): Token {
    const isTitle = this.tokens.at(-1)?.type === 'heading_open';
    const token = super.push(...args);
    if (this.env['isOutline'] && !isTitle && (token.level > 0 || token.nesting < 0)) this.tokens.pop();
    return token;
  }
};

/** An outline holds only the start of each outermost block and the text of headings, in far less memory. */
export function parseMarkdown(text: string, isOutline: boolean = false): Markdown {
  const lines = withoutBom(text).split(/\r\n?|\n/);
  const fence = /^(---|\+\+\+)\s*$/.exec(lines[0] ?? '')?.[1];
  const close = lines.findIndex((line, index) => index > 0 && line.trimEnd() === fence);
  const found = { references: {}, isOutline };
  const tokens = parser.parse(lines.map((line, index) => (index <= close ? '' : line)).join('\n'), found);
  return { lines, frontmatter: close === -1 ? undefined : lines.slice(1, close), tokens, references: found.references };
}

/** The words of an `inline` token, without markup, HTML or images. */
export function plainTextOf(inline: Token | undefined): string {
  const words = (inline?.children ?? []).map(({ type, content }) => {
    if (type.endsWith('break')) return '\n';
    return type === 'text' || type === 'code_inline' ? content : '';
  });
  return words.join('');
}
