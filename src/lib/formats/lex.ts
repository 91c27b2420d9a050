import type { Syntax } from './syntax.ts';

export interface Comment {
  /** Without its delimiters. */
  readonly text: string;
  readonly offset: number;
}

export interface Lexed {
  readonly comments: readonly Comment[];
  /** The text with comments and strings blanked. Every offset and line is where it was. */
  readonly code: string;
}

const SLASHES = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
const HASH = '#.*';
const WORD_HASH = String.raw`(?<!\S)#.*`;
const MARKUP = '<!--[^]*?(?:-->|$)';
// Written so that neither a long string nor one that never ends makes the match backtrack.
const DOUBLE = String.raw`"[^"\\\n]*(?:\\[^][^"\\\n]*)*"?`;
const SINGLE = String.raw`(?<!\\)'[^'\\\n]*(?:\\[^][^'\\\n]*)*'`;
const LONG_DOUBLE = String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"?`;
// It needs no quotes, and its `//` starts no comment.
const CSS_URL = String.raw`\burl\([^\s()*]*\)`;
const BACKTICKS = '`[^`]*`';
const TRIPLE = String.raw`"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)`;
const HEREDOC = String.raw`<<(?<!<<<|\(\([^)\n]{0,200})-?[ \t]*['"]?(?<end>[A-Za-z_]\w*)[^]*?(?:\n[ \t]*\k<end>\b|$)`;
const FENCE = '(?<fence>`{3,}|~{3,})[^]*?(?:\\k<fence>|$)|`[^`\\n]*`';

const TOKENS: Readonly<Record<Syntax, readonly [comments: string, strings: string]>> = {
  js: [SLASHES, `${DOUBLE}|${SINGLE}|${BACKTICKS}`],
  go: [SLASHES, `${DOUBLE}|${SINGLE}|${BACKTICKS}`],
  rust: [SLASHES, String.raw`\b[bc]?r(?<hashes>#*)"[^]*?"\k<hashes>|${LONG_DOUBLE}|'(?:[^'\\]|\\.[^'\n]*)'`],
  python: [HASH, `${TRIPLE}|${DOUBLE}|${SINGLE}`],
  shell: [WORD_HASH, String.raw`\\.|${HEREDOC}|${DOUBLE}|'[^'\n]*'`],
  hcl: [`${HASH}|${SLASHES}`, `${HEREDOC}|${DOUBLE}`],
  markdown: [String.raw`${MARKUP}|\{/\*[^]*?\*/\}`, FENCE],
  component: [`${MARKUP}|${SLASHES}`, `${DOUBLE}|${SINGLE}|${CSS_URL}`],
  data: [WORD_HASH, `${DOUBLE}|${SINGLE}`],
};

/** Tells comments and strings from code, which is all that finding directives and tests needs. It never fails. */
export function lex(text: string, syntax: Syntax): Lexed {
  const [comment, string] = TOKENS[syntax];
  const comments: Comment[] = [];
  const code: string[] = [];
  let end = 0;
  for (const { 0: token, index, groups } of text.matchAll(new RegExp(`(?<comment>${comment})|${string}`, 'g'))) {
    const isComment = groups?.['comment'] !== undefined;
    if (isComment)
      comments.push({ text: token.replaceAll(/^(\/\/|\{?\/\*|#|<!--)|(\*\/\}?|-->)$/g, ''), offset: index });
    code.push(text.slice(end, index), token.replaceAll(/[^\n]/g, isComment ? ' ' : '"'));
    end = index + token.length;
  }
  return { comments, code: code.join('') + text.slice(end) };
}

/** Gives the line of any offset in the text. */
export function lineFinder(text: string): (offset: number) => number {
  const breaks = [...text.matchAll(/\n/g)].map(({ index }) => index);
  return (offset) => {
    let [low, high] = [0, breaks.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((breaks[middle] ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
}
