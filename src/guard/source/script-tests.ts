import type { CallExpression, Node } from '@babel/types';

import { childrenOf } from '../../repo/javascript.ts';
import type { TestCase } from './tests.ts';

/** Every runner finds these. */
const NAMED_AS_TEST = /[._-](test|spec)(-d)?\.\w+$|(^|\/)(__tests__\/|test\.\w+$)/;
/** Only some find these. */
const AMONG_TESTS = /(^|\/)tests?\//;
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

/** The options that are set, as in `test('…', { skip: true }, …)`. */
function optionsIn({ arguments: args }: CallExpression): string[] {
  return args
    .flatMap((arg) => (arg.type === 'ObjectExpression' ? arg.properties : []))
    .flatMap((option) =>
      option.type === 'ObjectProperty' && !(option.value.type === 'BooleanLiteral' && !option.value.value)
        ? namesIn(option.key)
        : [],
    );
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

/** The tests of vitest, jest, mocha, bun and `node:test`. */
export function scriptTests(file: string, text: string, program: Node): TestCase[] {
  const isLooselyPlaced = !NAMED_AS_TEST.test(file);
  if (isLooselyPlaced && !AMONG_TESTS.test(file)) return [];
  const sourceOf = (node: Node | undefined): string => text.slice(node?.start ?? 0, node?.end ?? 0);
  const visit = (node: Node, inherited: readonly string[]): TestCase[] => {
    const within = (modifiers: readonly string[]): TestCase[] =>
      childrenOf(node).flatMap((child) => visit(child, modifiers));
    if (node.type !== 'CallExpression') return within(inherited);
    const names = namesIn(node.callee);
    const [first = '', ...rest] = names[1] === 'describe' ? names.slice(1) : names;
    const modifiers = [...inherited, first, ...rest, ...optionsIn(node)];
    if (GROUP.test(first)) return within(modifiers);
    const [title] = node.arguments;
    if (!title || !CASE.test(first) || !rest.every((name) => MODIFIER.test(name))) return within(inherited);
    const body = bodyOf(node);
    const name = title.type === 'StringLiteral' ? title.value : sourceOf(title).replaceAll('`', '');
    return [{ name, isLooselyPlaced, offset: node.start ?? 0, body: sourceOf(body), state: stateOf(modifiers, body, sourceOf(body)) }];
  };
  return visit(program, []);
}
