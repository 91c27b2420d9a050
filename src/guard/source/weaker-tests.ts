import { truncate } from '../../lib/text.ts';
import type { Weakening } from '../../model/weakening.ts';
import { Pairing } from '../pairing.ts';
import { type Assertion, readBody, type TestBody } from './assertions.ts';
import type { TestCase } from './tests.ts';

type LocatedTest = TestCase & { readonly file: string; readonly line: number };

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
  // Any function that a test starts to call may hold its assertions now.
  const wasCalled = (name: string): boolean =>
    was.calls.has(name) || was.assertions.some(({ key }) => key.includes(`${name}(`));
  const hasNewCall = [...now.calls].some((name) => !wasCalled(name) && !PRINTS.test(name));
  if (hasNewCall) return undefined;
  const { gone, added } = pairAssertions(was.assertions, now.assertions);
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
    was: readBody(was.file, was.body),
    now: readBody(test.file, test.body),
  }));
  const kept = bodies.flatMap(({ was, now }) =>
    pairAssertions(was.assertions, now.assertions).pairs.map(([, assertion]) => assertion),
  );
  const all = files.flatMap(([file, text]) => readBody(file, text).assertions);
  const otherShapes = new Set(pairAssertions(kept, all).added.map(({ shape }) => shape));
  return bodies.flatMap(({ test: { file, line, name, state }, was, now }): Weakening[] => {
    const change = state === 'runs' && weakeningOf(was, now, ({ shape }) => otherShapes.has(shape));
    return change ? [{ kind: 'test', file, line, message: `the test "${name}" ${change}` }] : [];
  });
}
