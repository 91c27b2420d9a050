import { isKnown, unknownValue } from '../shared/values.ts';

export type Tokens = readonly string[];

/** Gives the value of a variable, or of a function that has no arguments, such as `os()`. */
export type JustLookup = (name: string) => string | undefined;

const TOKEN =
  /#.*|\\\n|[xf]?(?:'''[^]*?'''|"""[^]*?"""|'[^']*'|"(?:\\[^]|[^"\\])*")|```[^]*?```|`[^`]*`|\w[\w-]*(?:::[\w-]+)*|:=|&&|\|\||[=!][=~]|[^ \t]/g;

/** The tokens of the line at `start`, which goes on while a bracket is open. */
export function tokensAt(text: string, start: number): { tokens: string[]; end: number } {
  const tokens: string[] = [];
  let depth = 0;
  TOKEN.lastIndex = start;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const [token] = match;
    if (token === '\n' && depth <= 0) return { tokens, end: TOKEN.lastIndex };
    depth += Number(/^[([{]$/.test(token)) - Number(/^[)\]}]$/.test(token));
    if (!/^(#|\\?\n)/.test(token)) tokens.push(token);
  }
  // A bracket that is never closed must not hide the recipes after it.
  return { tokens: depth > 0 ? ['('] : tokens, end: text.length };
}

/** The value of a string token. */
export function stringOf(token: string): string | undefined {
  const [, quote, inside = ''] = /^('''|"""|'|")([^]*)\1$/.exec(token) ?? [];
  if (quote === undefined) return undefined;
  const text = quote.length === 3 ? inside.replaceAll(/^[ \t]+/gm, '').replace(/^\n/, '') : inside;
  const escapes: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\n': '' };
  return quote.startsWith('"') ? text.replaceAll(/\\([^])/g, (_, letter: string) => escapes[letter] ?? letter) : text;
}

const MAX_DEPTH = 100;

/** The value of an expression. A part that only just can work out stands as a shell variable. */
export function evaluate(tokens: Tokens, lookup: JustLookup): string {
  let index = 0;
  const accept = (token: string): boolean => tokens[index] === token && ++index > 0;
  const enclosed = (open: string, close: string, depth: number): string[] => {
    const values: string[] = [];
    accept(open);
    while (index < tokens.length && !accept(close)) if (!accept(',')) values.push(expression(depth + 1));
    return values;
  };
  const conditional = (depth: number): string => {
    const [left, operator, right] = [expression(depth + 1), tokens[index++], expression(depth + 1)];
    const [yes = ''] = enclosed('{', '}', depth);
    accept('else');
    const [no = ''] = tokens[index] === 'if' ? [expression(depth + 1)] : enclosed('{', '}', depth);
    if (!isKnown(left + right) || (operator !== '==' && operator !== '!=')) return unknownValue('just_if');
    return (left === right) === (operator === '==') ? yes : no;
  };
  const term = (depth: number): string => {
    if (tokens[index] === '/') return '';
    if (tokens[index] === '(') return enclosed('(', ')', depth).join('');
    const token = tokens[index++] ?? '';
    if (depth > MAX_DEPTH) return unknownValue(token);
    if (token === 'if') return conditional(depth);
    if (token.startsWith('`')) return `$(${token.replaceAll(/^`+|`+$/g, '').trim()})`;
    if (/^f['"]/.test(token)) return interpolate(stringOf(token.slice(1)) ?? '', lookup);
    if (tokens[index] !== '(') return stringOf(token) ?? lookup(token) ?? unknownValue(token);
    const [first, fallback] = enclosed('(', ')', depth);
    if (first === undefined) return lookup(`${token}()`) ?? unknownValue(`just_${token}`);
    return /^env(_var(_or_default)?)?$/.test(token) ? (fallback ?? unknownValue(first)) : unknownValue(`just_${token}`);
  };
  const expression = (depth: number): string => {
    let value = term(depth);
    for (let operator = tokens[index] ?? ''; /^(\+|\/|&&|\|\|)$/.test(operator); operator = tokens[index] ?? '') {
      index++;
      const right = term(depth);
      if (operator === '||') value ||= right;
      else if (operator === '&&') value &&= right;
      else value += operator === '/' ? `/${right}` : right;
    }
    return value;
  };
  return expression(0);
}

/** Fills in each `{{…}}` of a recipe's line. */
export function interpolate(line: string, lookup: JustLookup): string {
  return line.replaceAll(/\{\{\{\{|\{\{((?:'[^']*'|"[^"]*"|[^'"])*?)\}\}/g, (_, body?: string) =>
    body === undefined ? '{{' : evaluate(tokensAt(body, 0).tokens, lookup),
  );
}
