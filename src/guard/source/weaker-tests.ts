import { truncate } from '../../lib/text.ts';
import type { Weakening } from '../../model/weakening.ts';
import { Pairing } from '../pairing.ts';
import { type Assertion, type Body, readBody } from './assertions.ts';
import type { TestCase } from './tests.ts';

type PlacedTest = TestCase & { readonly file: string; readonly line: number };

function compare(before: readonly Assertion[], after: readonly Assertion[]): Pairing<Assertion> {
  return new Pairing(before, after).by(({ key }) => key);
}

const PRINTS = /^(console\.|t\.Log|e?print|fmt\.Print)/;

/** Whether `now` is about one of the values that `was` compared, or only asks a question of it, as `.is_some()` does. */
function hasSameSubject(was: Assertion, now: Assertion): boolean {
  const subjects = now.operands.map((operand) => operand.replace(/\.is_\w+\(\)$/, ''));
  return was.operands.some((operand) => operand !== 't' && /^[A-Za-z_$]/.test(operand) && subjects.includes(operand));
}

const quoted = ({ text }: Assertion): string => truncate(text, 80);

function weakeningOf(was: Body, now: Body, hasMoved: (lost: Assertion) => boolean): string | undefined {
  // Any function that a test starts to call may hold its assertions now.
  const wasCalled = (name: string): boolean =>
    was.calls.has(name) || was.assertions.some(({ key }) => key.includes(`${name}(`));
  if ([...now.calls].some((name) => !wasCalled(name) && !PRINTS.test(name))) return undefined;
  const { gone, added } = compare(was.assertions, now.assertions);
  const keys = new Set(now.assertions.map(({ key }) => key));
  const lost = gone.filter((each) => each.grip !== 'void' && !keys.has(each.key) && !hasMoved(each));
  const gained = added.filter(({ grip }) => grip !== 'void');
  const [first] = lost;
  if (!first || gained.some(({ grip }) => grip !== 'loose')) return undefined;
  if (gained.length === 0)
    return `lost ${lost.length === 1 ? 'an assertion' : `${lost.length} assertions`}: ${quoted(first)}`;
  for (const exact of lost.filter(({ grip }) => grip === 'exact')) {
    const loose = gained.find((each) => hasSameSubject(exact, each));
    if (loose) return `has a looser assertion: ${quoted(exact)} became ${quoted(loose)}`;
  }
  return undefined;
}

/**
 * The tests that stay and check less. It keeps to what no refactoring explains: the assertion is not found elsewhere in
 * the change, and the test gained no call and no assertion that could stand in for it.
 */
export function weakerTests(
  pairs: readonly (readonly [was: PlacedTest, now: PlacedTest])[],
  /** Each changed file that holds tests, as it is now. */
  files: readonly (readonly [file: string, text: string])[],
): Weakening[] {
  const bodies = pairs.map(([was, test]) => ({
    test,
    was: readBody(was.file, was.body),
    now: readBody(test.file, test.body),
  }));
  const inPlace = bodies.flatMap(({ was, now }) =>
    compare(was.assertions, now.assertions).pairs.map(([, kept]) => kept),
  );
  const all = files.flatMap(([file, text]) => readBody(file, text).assertions);
  const elsewhere = new Set(compare(inPlace, all).added.map(({ shape }) => shape));
  return bodies.flatMap(({ test: { file, line, name, state }, was, now }): Weakening[] => {
    const change = state === 'runs' && weakeningOf(was, now, ({ shape }) => elsewhere.has(shape));
    return change ? [{ kind: 'test', file, line, message: `the test "${name}" ${change}` }] : [];
  });
}
