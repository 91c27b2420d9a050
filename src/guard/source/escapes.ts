import type { ParsedNode } from '../../lib/formats/syntax-tree.ts';

/** A stretch of a test's body in which a false assertion may not fail the test. Offsets are from the body's start. */
export interface Escape {
  readonly kind: 'caught' | 'conditional' | 'after-exit' | 'never';
  readonly from: number;
  readonly to: number;
  /** The code that decides whether the stretch runs. */
  readonly condition: string;
}

// The names that the parsers of JavaScript, Python, Go and Rust give to each kind of node.
const FUNCTION =
  /^((Arrow)?Function(Expression|Declaration|Definition|Literal|Item)|(Lambda|Closure)Expression|(Object|Class)Method)$/;
const BRANCH = /^(If(Statement|Expression)|(Conditional|Logical)Expression)$/;
const LOOP = /^(For(Of|In)?|While)(Statement|Expression)$/;
const RETURN = /^Return(Statement|Expression)$/;
const CONTINUE = /^Continue(Statement|Expression)$/;
const BLOCK = /^(Block|BlockStatement|Body)$/;

const NEVER_TRUE = /^\s*(?:if|while)?[\s(]*(?:false|False|0)[\s)]*(?:$|&&|and\b)|(?:&&|\band)\s*(?:false|False)[\s)]*$/;
const OVER_NOTHING = /\b(?:of|in|range)\s*(?:\[\s*\]|\(\s*\)|\[\][\w.]+\{\s*\})[\s)]*$/;
const EMPTY_TABLE = /^(?:\[\]|map\[\w+\])struct\s*\{[^]+\}\s*\{\s*\}$/;
const PASSES_FAILURE_ON = /\b(throw|raise|expect|assert\w*|fail|done|reject)\b/;
const CATCHES_ASSERTIONS =
  /\bcatch\b|\bexcept\s*:|\b(?:except|suppress|raises)\b[^:]*\b(?:AssertionError|(?:Base)?Exception)\b/;

/** Where a `return` and a `continue` lead, and the condition of the nearest branch. */
interface Surroundings {
  readonly functionEnd: number;
  readonly loopEnd: number;
  readonly condition: string;
}

/** The code of a branch, a loop or a `with`, up to what it controls. */
function headOf(node: ParsedNode, text: string): string {
  const children = node.children();
  const controlled =
    children.find(({ type }) => BLOCK.test(type)) ?? (LOOP.test(node.type) ? children.at(-1) : children[1]);
  return text.slice(node.from, controlled?.from).replace(/[\s?&|]*$/, '');
}

/** Returns the end of what a `try`, a `with` or a call of `catch` keeps a failure from leaving. */
function endOfCaught(node: ParsedNode, text: string): number | undefined {
  if (node.type === 'WithStatement')
    return /suppress|AssertionError/.test(headOf(node, text)) && CATCHES_ASSERTIONS.test(headOf(node, text))
      ? node.to
      : undefined;
  const children = node.type === 'TryStatement' || node.type === 'CallExpression' ? node.children() : [];
  const guarded = node.type === 'TryStatement' ? children.find(({ type }) => BLOCK.test(type)) : children[0];
  if (!guarded || (node.type === 'CallExpression' && !text.endsWith('.catch', guarded.to))) return undefined;
  const handler = text.slice(guarded.to, node.to);
  const catches = node.type === 'CallExpression' || CATCHES_ASSERTIONS.test(handler);
  return catches && !PASSES_FAILURE_ON.test(handler) ? guarded.to : undefined;
}

function escapeAt(node: ParsedNode, text: string, around: Surroundings): Escape | undefined {
  const { type, from, to } = node;
  if (RETURN.test(type) || CONTINUE.test(type)) {
    const end = RETURN.test(type) ? around.functionEnd : around.loopEnd;
    return { kind: 'after-exit', from: to, to: end, condition: around.condition };
  }
  if (BRANCH.test(type) || LOOP.test(type)) {
    const condition = headOf(node, text);
    const start = from + condition.length;
    if (NEVER_TRUE.test(condition) || OVER_NOTHING.test(condition))
      return { kind: 'never', from: start, to, condition: '' };
    return BRANCH.test(type) ? { kind: 'conditional', from: start, to, condition } : undefined;
  }
  if (type === 'TypedLiteral' && EMPTY_TABLE.test(text.slice(from, to)))
    return { kind: 'never', from: to, to: around.functionEnd, condition: '' };
  const end = endOfCaught(node, text);
  return end === undefined ? undefined : { kind: 'caught', from, to: end, condition: '' };
}

/** `start` is the offset in `text` from which the escapes' own are counted. */
export function escapesIn(body: ParsedNode, text: string, start: number): Escape[] {
  const escapes: Escape[] = [];
  const queue: [ParsedNode, Surroundings][] = [[body, { functionEnd: body.to, loopEnd: body.to, condition: '' }]];
  for (const [node, around] of queue) {
    const escape = escapeAt(node, text, around);
    if (escape) escapes.push({ ...escape, from: escape.from - start, to: escape.to - start });
    const inside = {
      functionEnd: FUNCTION.test(node.type) ? node.to : around.functionEnd,
      loopEnd: LOOP.test(node.type) ? node.to : around.loopEnd,
      condition: escape?.kind === 'conditional' ? escape.condition : around.condition,
    };
    for (const child of node.children()) queue.push([child, inside]);
  }
  return escapes;
}
