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

function tokensIn(text: string, syntax: Syntax): RegExpStringIterator<RegExpExecArray> {
  const [comment, string] = TOKENS[syntax];
  return text.matchAll(new RegExp(`(?<comment>${comment})|${string}`, 'g'));
}

const isComment = ({ groups }: RegExpExecArray): boolean => groups?.['comment'] !== undefined;

export function commentsIn(text: string, syntax: Syntax): Comment[] {
  const comments: Comment[] = [];
  for (const token of tokensIn(text, syntax)) {
    if (isComment(token))
      comments.push({ text: token[0].replaceAll(/^(\/\/|\{?\/\*|#|<!--)|(\*\/\}?|-->)$/g, ''), offset: token.index });
  }
  return comments;
}

function replaceTokens(text: string, syntax: Syntax, replace: (token: RegExpExecArray) => string): string {
  const pieces: string[] = [];
  let end = 0;
  for (const token of tokensIn(text, syntax)) {
    pieces.push(text.slice(end, token.index), replace(token));
    end = token.index + token[0].length;
  }
  return pieces.join('') + text.slice(end);
}

export function withoutComments(text: string, syntax: Syntax): string {
  return replaceTokens(text, syntax, (token) => (isComment(token) ? '' : token[0]));
}

/** Tells comments and strings from code. It never fails. */
export function lex(text: string, syntax: Syntax): Lexed {
  const code = replaceTokens(text, syntax, (token) => token[0].replaceAll(/[^\n]/g, isComment(token) ? ' ' : '"'));
  return { comments: commentsIn(text, syntax), code };
}

/** Gives the line of any offset in the text. */
export function lineFinder(text: string): (offset: number) => number {
  const breaks = Array.from(text.matchAll(/\n/g), ({ index }) => index);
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
