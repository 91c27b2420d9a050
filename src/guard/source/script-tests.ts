import type { CallExpression, Node } from '@babel/types';

import { childrenOf } from '../../lib/formats/javascript.ts';
import type { TestCase } from './tests.ts';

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

function stateOf(modifiers: readonly string[], body: Node | undefined, source: string): TestCase['state'] {
  const skipsItself = /(?<![\w.])(?:(?:t|ctx|context|this)\.)?(?:skip|todo)\(/.test(source);
  if (modifiers.some((name) => SKIPS.test(name)) || skipsItself || !body) return 'skipped';
  if (modifiers.some((name) => FOCUSES.test(name))) return 'focused';
  return isEmpty(body) ? 'empty' : 'runs';
}

/** Finds the tests of vitest, jest, mocha, bun and `node:test` in a parsed file. */
export function scriptTests(text: string, program: Node, mayBeUndiscovered: boolean): TestCase[] {
  const sourceOf = (node: Node | undefined): string => text.slice(node?.start ?? 0, node?.end ?? 0);
  const tests: TestCase[] = [];
  // This walks with a queue, since generated code can nest deeper than the call stack.
  const queue: [node: Node, inherited: readonly string[]][] = [[program, []]];
  for (const [node, inherited] of queue) {
    const call = node.type === 'CallExpression' ? node : undefined;
    const names = call ? namesIn(call.callee) : [];
    // Playwright writes a group as `test.describe`.
    const [first = '', ...rest] = names[1] === 'describe' ? names.slice(1) : names;
    const isCase = CASE.test(first) && rest.every((name) => MODIFIER.test(name));
    const modifiers =
      call && (isCase || GROUP.test(first)) ? [...inherited, first, ...rest, ...optionsIn(call)] : inherited;
    const title = call?.arguments[0];
    if (call && title && isCase) {
      const body = bodyOf(call);
      const name = title.type === 'StringLiteral' ? title.value : sourceOf(title).replaceAll('`', '');
      const state = stateOf(modifiers, body, sourceOf(body));
      tests.push({ name, mayBeUndiscovered, offset: call.start ?? 0, body: sourceOf(body), state });
    } else for (const child of childrenOf(node)) queue.push([child, modifiers]);
  }
  return tests;
}
