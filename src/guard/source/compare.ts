import type { Weakening } from '../../model/weakening.ts';
import type { Delta } from '../delta.ts';
import { Pairing } from '../../lib/pairing.ts';
import { withoutRewritten } from './rewritten-tests.ts';
import { type FileScan, type Located, type LocatedTest, scanChanges, withoutFormatting } from './scan.ts';
import { withoutStarterTests } from './starter-tests.ts';
import type { Suppression } from './suppressions.ts';
import { weakerTests } from './weaker-tests.ts';

const MIN_TEST_SIMILARITY = 0.7;

function newSuppressions(
  before: readonly FileScan[],
  after: readonly FileScan[],
  newTests: readonly LocatedTest[],
  delta: Delta,
): Weakening[] {
  const key = ({ directive, rule }: Suppression): string => `${directive} ${rule}`;
  const inFile = (item: Located<Suppression>): string => `${key(item)} ${delta.moved(item.file)}`;
  // A new test may need one, as when it shows that a call does not compile.
  const isInNewTest = ({ file, offset }: Located<Suppression>): boolean =>
    newTests.some((test) => test.file === file && test.offset < offset && offset < test.end);
  const { added } = new Pairing(
    before.flatMap(({ suppressions }) => suppressions),
    after.flatMap(({ suppressions }) => suppressions).filter((item) => !isInNewTest(item)),
  )
    .by((item) => `${inFile(item)} ${item.context}`)
    .by((item) => `${key(item)} ${item.context}`)
    .by(inFile)
    .by(key)
    // A suppression that named no rule and now names one is narrower, so it is not new.
    .by(inFile, (item) => inFile({ ...item, rule: '' }));
  // A comment that names several new rules is one change.
  const distinct = new Map(added.map((item) => [`${item.file} ${item.offset}`, item]));
  return [...distinct.values()].map(({ file, line, text }) => ({
    kind: 'suppression',
    file,
    line,
    message: `new suppression: ${text.slice(0, 120)}`,
  }));
}

const STATE_MESSAGES = {
  skipped: 'is skipped, or expected to fail',
  focused: 'is focused, which skips the others',
  empty: 'was emptied',
  inverted: 'is now expected to fail',
  'no-cases': 'has no cases',
};

function pairTests(before: readonly FileScan[], after: readonly FileScan[], delta: Delta): Pairing<LocatedTest> {
  return new Pairing(
    before.flatMap(({ tests }) => tests ?? []),
    after.flatMap(({ tests }) => tests ?? []),
  )
    .by(({ file, name, state, body }) => `${delta.moved(file)} ${name} ${state} ${withoutFormatting(body)}`)
    .by(({ name, body }) => `${name} ${withoutFormatting(body)}`)
    .by(({ file, name }) => `${delta.moved(file)} ${name}`)
    .by(({ body }) => withoutFormatting(body) || undefined)
    .by(({ name }) => name)
    .bySimilarity(({ name, body }) => `${name} ${body}`, MIN_TEST_SIMILARITY);
}

function lostTests(tests: Pairing<LocatedTest>, after: readonly FileScan[], delta: Delta): Weakening[] {
  const { pairs, added } = tests;
  const gone = withoutRewritten(tests, delta);
  const testFiles = new Set(after.flatMap((scan) => scan.tests?.[0]?.file ?? []));
  const texts = [...testFiles].map((file) => [file, delta.after.text(file) ?? ''] as const);
  const isEdited = pairs.some(([was, now]) => was.body !== now.body);
  const weaker = isEdited ? weakerTests(pairs, texts) : [];
  // A test that moved to a file which the runner may not find counts as deleted.
  const misplaced = pairs.flatMap(([was, now]) => (now.mayBeUndiscovered && !was.mayBeUndiscovered ? [was] : []));
  const inNewState = [
    ...pairs.flatMap(([was, now]) => (was.state === now.state ? [] : [now])),
    // A new test weakens nothing, unless it stops others from running.
    ...added.filter(({ state }) => state === 'focused'),
  ];
  return [
    ...weaker,
    ...inNewState.flatMap(({ file, line, name, state }): Weakening[] =>
      state === 'runs' ? [] : [{ kind: 'test', file, line, message: `the test "${name}" ${STATE_MESSAGES[state]}` }],
    ),
    ...[...withoutStarterTests(gone, delta), ...misplaced].flatMap(({ file, name, body }): Weakening[] =>
      body.trim() !== '' ? [{ kind: 'test', file: delta.moved(file), message: `the test "${name}" was deleted` }] : [],
    ),
  ];
}

/** Suppressions and tests are counted over all changed files together, so one that only moved is not reported. */
export async function sourceWeakenings(delta: Delta): Promise<Weakening[]> {
  const files = [...delta.changed];
  const { before, after } = await scanChanges(delta);
  const unreadable = files.flatMap((file, index): Weakening[] =>
    !after[index]?.tests && before[index]?.tests?.length
      ? [{ kind: 'test', file, message: 'it is over 2 MB or its syntax is broken, so its tests cannot be counted' }]
      : [],
  );
  const comparable = before.filter((_, index) => after[index]?.tests);
  const tests = pairTests(comparable, after, delta);
  return [...newSuppressions(before, after, tests.added, delta), ...lostTests(tests, after, delta), ...unreadable];
}
