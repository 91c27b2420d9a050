import { data, Evaluator, type Expr, Lexer, Parser } from '@actions/expressions';
import {
  Binary,
  ContextAccess,
  FunctionCall,
  Grouping,
  IndexAccess,
  Literal,
  Logical,
  Unary,
} from '@actions/expressions/ast';
import { type Token, TokenType } from '@actions/expressions/lexer';

import { isRecord } from '../../../lib/unknown.ts';
import { isKnown, scalarText, unknownValue } from '../shared/values.ts';

/** What is known of GitHub's contexts. A key that is absent is not known, except in `matrix`, where it is null. */
export type Contexts = Readonly<Record<string, unknown>>;

const CONTEXTS = [
  'github',
  'env',
  'vars',
  'job',
  'jobs',
  'steps',
  'runner',
  'secrets',
  'strategy',
  'matrix',
  'needs',
  'inputs',
];
/** The status of a run in which every check passes. */
const STATUS = new Map([
  ['success', true],
  ['always', true],
  ['failure', false],
  ['cancelled', false],
]);
const FUNCTIONS = [...STATUS.keys(), 'hashFiles'].map((name) => ({ name, minArgs: 0, maxArgs: 255 }));
const EXPRESSION = /\$\{\{((?:'[^']*'|[^'])*?)\}\}/g;

function parse(text: string): Expr | undefined {
  try {
    return new Parser(new Lexer(text).lex().tokens, CONTEXTS, FUNCTIONS).parse();
  } catch {
    return undefined;
  }
}

/** Has GitHub's evaluator apply one operator or function, if all its operands are known. */
function apply(operands: readonly unknown[], token: Token, build: (literals: Expr[]) => Expr | undefined): unknown {
  if (operands.some((value) => value === undefined || (typeof value === 'string' && !isKnown(value)))) return undefined;
  try {
    const expression = build(
      operands.map((value) => new Literal(JSON.parse(JSON.stringify(value), data.reviver), token)),
    );
    return (
      expression &&
      JSON.parse(JSON.stringify(new Evaluator(expression, new data.Dictionary()).evaluate(), data.replacer))
    );
  } catch {
    return undefined;
  }
}

/** `undefined` when the value cannot be known. */
function valueOf(node: Expr, contexts: Contexts): unknown {
  const inner = (child: Expr): unknown => valueOf(child, contexts);
  if (node instanceof Literal) return JSON.parse(JSON.stringify(node.literal, data.replacer));
  if (node instanceof Grouping) return inner(node.group);
  if (node instanceof ContextAccess) return contexts[node.name.lexeme.toLowerCase()];
  if (node instanceof IndexAccess) {
    const [parent, key] = [inner(node.expr), scalarText(inner(node.index))?.toLowerCase()];
    if (!isRecord(parent) || key === undefined) return parent === null ? null : undefined;
    const entry = Object.entries(parent).find(([name]) => name.toLowerCase() === key);
    return entry ? entry[1] : parent === contexts.matrix ? null : undefined;
  }
  if (node instanceof Binary) {
    return apply(
      [inner(node.left), inner(node.right)],
      node.operator,
      ([left, right]) => left && right && new Binary(left, node.operator, right),
    );
  }
  if (node instanceof FunctionCall) {
    const name = node.functionName;
    return (
      STATUS.get(name.lexeme.toLowerCase()) ?? apply(node.args.map(inner), name, (args) => new FunctionCall(name, args))
    );
  }
  if (node instanceof Logical) {
    const decisive = node.args
      .slice(0, -1)
      .find((arg) => truthOf(arg, contexts) !== (node.operator.type === TokenType.AND));
    const last = decisive ?? node.args.at(-1);
    return last && (!decisive || truthOf(last, contexts) !== undefined) ? inner(last) : undefined;
  }
  return node instanceof Unary ? truthOf(node, contexts) : undefined;
}

function truthOf(node: Expr, contexts: Contexts): boolean | undefined {
  if (node instanceof Grouping) return truthOf(node.group, contexts);
  if (node instanceof Unary) {
    const truth = truthOf(node.expr, contexts);
    return truth === undefined ? undefined : !truth;
  }
  if (node instanceof Logical) {
    const decisive = node.operator.type === TokenType.OR;
    const truths = node.args.map((arg) => truthOf(arg, contexts));
    return truths.includes(decisive) ? decisive : truths.includes(undefined) ? undefined : !decisive;
  }
  const value = valueOf(node, contexts);
  return value === undefined || (typeof value === 'string' && !isKnown(value)) ? undefined : Boolean(value);
}

/** Whether an `if`, or another boolean key, holds. `undefined` when that cannot be known. */
export function holds(condition: unknown, contexts: Contexts): boolean | undefined {
  const node = parse((scalarText(condition) ?? '').trim().replace(/^\$\{\{(.*)\}\}$/s, '$1'));
  return node && truthOf(node, contexts);
}

/** Fills in the expressions of a text. One whose value is not known becomes a shell variable. */
export function interpolate(text: string, contexts: Contexts): string {
  return text.replaceAll(EXPRESSION, (_, body: string) => {
    const node = parse(body);
    const value = node && valueOf(node, contexts);
    return value === null ? '' : (scalarText(value) ?? unknownValue(body));
  });
}

/** Fills in each value of a mapping. A value that is one whole expression keeps its type. */
export function interpolateAll(values: Readonly<Record<string, unknown>>, contexts: Contexts): Record<string, unknown> {
  const fill = (text: string): unknown => {
    const node = parse(/^\$\{\{(.*)\}\}$/s.exec(text)?.[1] ?? '');
    return (node && valueOf(node, contexts)) ?? interpolate(text, contexts);
  };
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, typeof value === 'string' ? fill(value) : value]),
  );
}
