import { truncate } from '../../lib/text.ts';
import type { Weakening } from '../../model/weakening.ts';
import { Pairing } from '../../lib/pairing.ts';
import { type Assertion, readBody, type TestBody } from './assertions.ts';
import type { Escape } from './escapes.ts';
import type { LocatedTest } from './scan.ts';

function pairAssertions(before: readonly Assertion[], after: readonly Assertion[]): Pairing<Assertion> {
  return new Pairing(before, after).by(({ key }) => key);
}

const PRINTS = /^(console\.|t\.Log|e?print|fmt\.Print)/;

/** Whether `now` is about one of the values that `was` compared, or only asks a question of it, as `.is_some()` does. */
function hasSameSubject(was: Assertion, now: Assertion): boolean {
  const subjects = now.operands.map((operand) => operand.replace(/\.is_\w+\(\)$/, ''));
  return was.operands.some((operand) => operand !== 't' && /^[A-Za-z_$]/.test(operand) && subjects.includes(operand));
}

const quoted = ({ text }: Assertion): string => truncate(text, 80);

function weakeningOf(was: TestBody, now: TestBody, hasMoved: (lost: Assertion) => boolean): string | undefined {
  const { gone, added } = pairAssertions(was.assertions, now.assertions);
  const hollow = added.find(
    ({ strictness, key }) =>
      strictness === 'constant' &&
      gone.some((each) => each.strictness !== 'constant' && key.startsWith(each.key.replace(/\)$/, ''))),
  );
  if (hollow) return `has an assertion that cannot fail: ${quoted(hollow)}`;
  // Any function that a test starts to call may hold its assertions now.
  const wasCalled = (name: string): boolean =>
    was.calls.has(name) || was.assertions.some(({ key }) => key.includes(`${name}(`));
  const hasNewCall = [...now.calls].some((name) => !wasCalled(name) && !PRINTS.test(name));
  if (hasNewCall) return undefined;
  const keys = new Set(now.assertions.map(({ key }) => key));
  const lost = gone.filter((each) => each.strictness !== 'constant' && !keys.has(each.key) && !hasMoved(each));
  const gained = added.filter(({ strictness }) => strictness !== 'constant');
  const [first] = lost;
  if (!first || gained.some(({ strictness }) => strictness !== 'loose')) return undefined;
  if (gained.length === 0)
    return `lost ${lost.length === 1 ? 'an assertion' : `${lost.length} assertions`}: ${quoted(first)}`;
  for (const exact of lost.filter(({ strictness }) => strictness === 'exact')) {
    const loose = gained.find((each) => hasSameSubject(exact, each));
    if (loose) return `has a looser assertion: ${quoted(exact)} became ${quoted(loose)}`;
  }
  return undefined;
}

const ESCAPE_MESSAGES: readonly (readonly [Escape['kind'], string])[] = [
  ['caught', 'now catches the failure of'],
  ['never', 'never reaches'],
  ['after-exit', 'may now return before'],
  ['conditional', 'now checks only under a condition'],
];

/** A condition that only narrows a type repeats what an earlier assertion has checked. */
function isAsserted({ condition, from }: Escape, { assertions }: TestBody): boolean {
  const names = condition.match(/(?<![\w.])(?!(?:if|not|and|or|is|in|let)\b)[A-Za-z_$][\w$]*/g) ?? [];
  const words = new Set(assertions.flatMap(({ offset, text }) => (offset < from ? text.split(/[^\w$]+/) : [])));
  return names.length > 0 && names.every((name) => words.has(name) || /^(null|undefined|None|nil|typeof)$/.test(name));
}

/** Finds an assertion that is still there, but whose failure the test can now escape. */
function newEscape(
  was: TestBody,
  now: TestBody,
  tests: readonly [was: LocatedTest, now: LocatedTest],
): string | undefined {
  const { pairs, added } = pairAssertions(was.assertions, now.assertions);
  // A new branch with an assertion of its own is another case.
  const hasNewCase = added.some(({ strictness }) => strictness !== 'constant');
  const [before = [], after = []] = tests.map((test) => test.escapes?.() ?? []);
  const open = after.filter((escape) => !isAsserted(escape, now) && !(hasNewCase && escape.condition !== ''));
  const count = (escapes: readonly Escape[], kind: Escape['kind'], { offset }: Assertion): number =>
    escapes.filter((escape) => escape.kind === kind && escape.from <= offset && offset < escape.to).length;
  for (const [kind, message] of ESCAPE_MESSAGES) {
    const pair = pairs.find(([old, current]) => count(open, kind, current) > count(before, kind, old));
    if (pair) return `${message}: ${quoted(pair[1])}`;
  }
  return undefined;
}

/**
 * Finds the tests that still exist but assert less. To spare refactorings, it reports an assertion only if that is not
 * found elsewhere in the change, and the test gained no call and no assertion that could replace it.
 */
export function weakerTests(
  pairs: readonly (readonly [was: LocatedTest, now: LocatedTest])[],
  /** Each changed file that holds tests, as it is now. */
  files: readonly (readonly [file: string, text: string])[],
): Weakening[] {
  const bodies = pairs.map(([was, test]) => ({
    test,
    old: was,
    was: readBody(was.file, was.body),
    now: readBody(test.file, test.body),
  }));
  const kept = bodies.flatMap(({ was, now }) =>
    pairAssertions(was.assertions, now.assertions).pairs.map(([, assertion]) => assertion),
  );
  const all = files.flatMap(([file, text]) => readBody(file, text).assertions);
  const otherShapes = new Set(pairAssertions(kept, all).added.map(({ shape }) => shape));
  return bodies.flatMap(({ test, old, was, now }): Weakening[] => {
    const { file, line, name, state, body } = test;
    if (state !== 'runs' || body === old.body) return [];
    const change = newEscape(was, now, [old, test]) ?? weakeningOf(was, now, ({ shape }) => otherShapes.has(shape));
    return change ? [{ kind: 'test', file, line, message: `the test "${name}" ${change}` }] : [];
  });
}
