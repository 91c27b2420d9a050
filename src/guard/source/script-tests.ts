import type { CallExpression, Node } from '@babel/types';

import { childrenOf, treeOf } from '../../lib/formats/javascript.ts';
import { lex } from '../../lib/formats/lex.ts';
import { escapesIn } from './escapes.ts';
import type { TestCase } from './test-case.ts';

const CASE = /^[xf]?(it|test|specify)$/;
const GROUP = /^[xf]?(describe|suite|context)$/;
const MODIFIER =
  /^(skip|only|todo|skipIf|runIf|if|each|for|concurrent|sequential|serial|shuffle|fails|failing|fixme|prop)$/;
const SKIPS = /^(x\w+|skip|todo|skipIf|runIf|if|fails|failing|fixme)$/;
const FOCUSES = /^(only|fit|fdescribe)$/;

/** `test.skip.each([…])` gives `test`, `skip` and `each`. */
function namesIn(callee: Node): string[] {
  if (callee.type === 'Identifier') return [callee.name];
  if (callee.type === 'StringLiteral') return [callee.value];
  if (callee.type === 'MemberExpression') return [...namesIn(callee.object), ...namesIn(callee.property)];
  if (callee.type === 'CallExpression') return namesIn(callee.callee);
  if (callee.type === 'ConditionalExpression') {
    const [one, other] = [namesIn(callee.consequent), namesIn(callee.alternate)];
    return other.some((name) => SKIPS.test(name)) ? other : one;
  }
  return callee.type === 'TaggedTemplateExpression' ? namesIn(callee.tag) : [''];
}

/** Returns the names of the options that are not `false`, as in `test('…', { skip: true }, …)`. */
function optionsIn({ arguments: args }: CallExpression): string[] {
  return args
    .flatMap((arg) => (arg.type === 'ObjectExpression' ? arg.properties : []))
    .filter((option) => option.type === 'ObjectProperty')
    .filter(({ value }) => value.type !== 'BooleanLiteral' || value.value)
    .flatMap(({ key }) => namesIn(key));
}

function bodyOf({ arguments: args }: CallExpression): Node | undefined {
  const last = args.slice(1).findLast(({ type }) => type !== 'NumericLiteral' && type !== 'ObjectExpression');
  return last?.type === 'ArrowFunctionExpression' || last?.type === 'FunctionExpression' ? last.body : last;
}

function isEmpty(body: Node): boolean {
  if (body.type !== 'BlockStatement') return false;
  const [first] = body.body;
  return first === undefined || (first.type === 'ReturnStatement' && !first.argument);
}

function descendantsOf(root: Node): Node[] {
  const nodes = [root];
  for (const node of nodes) for (const child of childrenOf(node)) nodes.push(child);
  return nodes;
}

/** A test skips itself through its context: `t.skip()`, `this.skip()`, or `skip()` taken from its parameter. */
function skipsItself(
  { arguments: args }: CallExpression,
  body: Node,
  sourceOf: (node: Node | undefined) => string,
): boolean {
  if (!/\b(skip|todo)\(/.test(sourceOf(body))) return false;
  const parameters = args.flatMap((arg) => ('params' in arg ? arg.params : [])).map(sourceOf);
  const owners = new Set(['t', 'ctx', 'context', 'this', 'test', ...(parameters.join().match(/\w+/g) ?? [])]);
  return descendantsOf(body).some((node) => {
    const [, owner, name = ''] =
      /^(?:(\w+)\.)?(skip|todo)$/.exec(node.type === 'CallExpression' ? sourceOf(node.callee) : '') ?? [];
    return name !== '' && owners.has(owner ?? name);
  });
}

const NO_CASES = 'no-cases';

function hasNoCases({ callee }: CallExpression): boolean {
  const [table] = callee.type === 'CallExpression' ? callee.arguments : [];
  return table?.type === 'ArrayExpression' && table.elements.length === 0;
}

function stateOf(modifiers: readonly string[], body: Node | undefined): TestCase['state'] {
  if (modifiers.some((name) => SKIPS.test(name)) || !body) return 'skipped';
  if (modifiers.includes(NO_CASES)) return NO_CASES;
  if (modifiers.some((name) => FOCUSES.test(name))) return 'focused';
  return isEmpty(body) ? 'empty' : 'runs';
}

/** The other names that a file gives to `describe` and `test`, as in `const slow = url ? describe : describe.skip`. */
function aliasIn(node: Node): [alias: string, names: string[]] | undefined {
  const [alias, value] =
    node.type === 'VariableDeclarator'
      ? [node.id, node.init]
      : node.type === 'ImportSpecifier'
        ? [node.local, node.imported]
        : [];
  const names = value ? namesIn(value).filter((name) => name !== 'extend') : [];
  const isAlias = CASE.test(names[0] ?? '') || GROUP.test(names[0] ?? '');
  return alias?.type === 'Identifier' && isAlias && names.slice(1).every((name) => MODIFIER.test(name))
    ? [alias.name, names]
    : undefined;
}

const isExit = (node: Node): boolean =>
  node.type === 'ReturnStatement' || (/^(If|Block)Statement$/.test(node.type) && childrenOf(node).some(isExit));

/** Returns the index of the first child that a condition may keep from running. */
function firstConditional(node: Node, children: readonly Node[]): number {
  if (node.type === 'IfStatement' || node.type === 'LogicalExpression') return 1;
  return (node.type === 'BlockStatement' ? children.findIndex(isExit) + 1 : 0) || Infinity;
}

/** Finds the tests of vitest, jest, mocha, bun and `node:test` in a parsed file. */
export function scriptTests(text: string, program: Node, mayBeUndiscovered: boolean): TestCase[] {
  const sourceOf = (node: Node | undefined): string => text.slice(node?.start ?? 0, node?.end ?? 0);
  const tests: TestCase[] = [];
  const aliases = new Map(descendantsOf(program).flatMap((node) => [aliasIn(node) ?? ['', ['']]]));
  let code: string | undefined;
  // This walks with a queue, since generated code can nest deeper than the call stack.
  const queue: [node: Node, inherited: readonly string[]][] = [[program, []]];
  for (const [node, inherited] of queue) {
    const call = node.type === 'CallExpression' ? node : undefined;
    const [head = '', ...tail] = call ? namesIn(call.callee) : [];
    const names = [...(aliases.get(head) ?? [head]), ...tail];
    // Playwright writes a group as `test.describe`.
    const [first = '', ...rest] = names[1] === 'describe' ? names.slice(1) : names;
    const isCase = CASE.test(first) && rest.every((name) => MODIFIER.test(name));
    const own =
      call && (isCase || GROUP.test(first))
        ? [first, ...rest, ...optionsIn(call), hasNoCases(call) ? NO_CASES : '']
        : [];
    const modifiers = own.length > 0 ? [...inherited, ...own] : inherited;
    const title = call?.arguments[0];
    if (call && title && isCase) {
      const body = bodyOf(call);
      tests.push({
        name: title.type === 'StringLiteral' ? title.value : sourceOf(title).replaceAll('`', ''),
        mayBeUndiscovered,
        offset: call.start ?? 0,
        end: call.end ?? 0,
        body: sourceOf(body),
        escapes: () => (body ? escapesIn(treeOf(body), (code ??= lex(text, 'js').code), body.start ?? 0) : []),
        state: body && skipsItself(call, body, sourceOf) ? 'skipped' : stateOf(modifiers, body),
      });
      continue;
    }
    const children = childrenOf(node);
    const conditional = firstConditional(node, children);
    for (const [index, child] of children.entries())
      queue.push([child, index < conditional ? modifiers : [...new Set(modifiers), 'if']]);
  }
  return tests;
}
