import { lex, lineFinder } from '../../lib/formats/lex.ts';
import { syntaxOf } from '../../lib/formats/syntax.ts';
import { RUNTIME_DIR } from '../../model/names.ts';
import type { Weakening } from '../../model/weakening.ts';
import type { Delta } from '../delta.ts';
import { Pairing } from '../pairing.ts';
import { attributeSuppressions, commentSuppressions, mayHoldDirective, type Suppression } from './suppressions.ts';
import { type TestCase, testsIn } from './tests.ts';
import { weakerTests } from './weaker-tests.ts';

type Placed<Mark> = Mark & { readonly file: string; readonly line: number; readonly around: string };

interface Marks {
  readonly suppressions: readonly Placed<Suppression>[];
  /** `undefined` when a syntax error hides them. */
  readonly tests: readonly Placed<TestCase>[] | undefined;
}

const NO_MARKS: Marks = { suppressions: [], tests: [] };

/** Every JavaScript runner finds these. */
const NAMED_AS_TEST = /[._-](test|spec)(-d)?\.\w+$|(^|\/)(__tests__\/|test\.\w+$)/;
/** Only some find these. */
const AMONG_TESTS = /(^|\/)tests?\//;

const squeezed = (text: string): string => text.replaceAll(/[\s;,'"`]/g, '');

async function marksIn(file: string, text: string | undefined): Promise<Marks> {
  const syntax = syntaxOf(file);
  if (!text || !syntax || file.startsWith(`${RUNTIME_DIR}/`) || text.includes('\0')) return NO_MARKS;
  const lineAt = lineFinder(text);
  const lines = text.split('\n');
  const place = <Mark extends { readonly offset: number }>(mark: Mark): Placed<Mark> => {
    const line = lineAt(mark.offset);
    return { ...mark, file, line, around: squeezed(`${lines[line - 1]?.slice(0, 300)}${lines[line]?.slice(0, 300)}`) };
  };
  if (syntax !== 'js') {
    const lexed = lex(text, syntax);
    const attributes = syntax === 'rust' ? attributeSuppressions(lexed.code) : [];
    return {
      suppressions: [...commentSuppressions(lexed.comments), ...attributes].map(place),
      tests: testsIn(file, syntax, { ...lexed, text }).map(place),
    };
  }
  const holdsTests = NAMED_AS_TEST.test(file) || AMONG_TESTS.test(file);
  if (!holdsTests && !mayHoldDirective(text)) return NO_MARKS;
  const [{ parseScript }, { scriptTests }] = await Promise.all([
    import('../../lib/formats/javascript.ts'),
    import('./script-tests.ts'),
  ]);
  const script = parseScript(text, file);
  const comments = script?.comments?.map(({ value, start }) => ({ text: value, offset: start ?? 0 }));
  return {
    suppressions: commentSuppressions(comments ?? lex(text, syntax).comments).map(place),
    tests: holdsTests ? script && scriptTests(text, script.program, !NAMED_AS_TEST.test(file)).map(place) : [],
  };
}

function newSuppressions(before: readonly Marks[], after: readonly Marks[], delta: Delta): Weakening[] {
  const key = ({ directive, rule }: Suppression): string => `${directive} ${rule}`;
  const inFile = (mark: Placed<Suppression>): string => `${key(mark)} ${delta.moved(mark.file)}`;
  const { added } = new Pairing(
    before.flatMap(({ suppressions }) => suppressions),
    after.flatMap(({ suppressions }) => suppressions),
  )
    .by((mark) => `${inFile(mark)} ${mark.around}`)
    .by((mark) => `${key(mark)} ${mark.around}`)
    .by(inFile)
    .by(key)
    // One that named no rule and now names one is narrower.
    .by(inFile, (mark) => inFile({ ...mark, rule: '' }));
  // A comment that names several new rules is one change.
  const distinct = new Map(added.map((mark) => [`${mark.file} ${mark.offset}`, mark]));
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
};

function lostTests(before: readonly Marks[], after: readonly Marks[], delta: Delta): Weakening[] {
  const { pairs, gone, added } = new Pairing(
    before.flatMap(({ tests }) => tests ?? []),
    after.flatMap(({ tests }) => tests ?? []),
  )
    .by(({ file, name, state, body }) => `${delta.moved(file)} ${name} ${state} ${squeezed(body)}`)
    .by(({ name, body }) => `${name} ${squeezed(body)}`)
    .by(({ file, name }) => `${delta.moved(file)} ${name}`)
    .by(({ body }) => squeezed(body) || undefined)
    .by(({ name }) => name)
    .byLikeness(({ name, body }) => `${name} ${body}`, 0.7);
  const files = new Set(after.flatMap(({ tests }) => tests?.[0]?.file ?? []));
  const isEdited = pairs.some(([was, now]) => was.body !== now.body);
  const weaker = isEdited
    ? weakerTests(
        pairs,
        [...files].map((file) => [file, delta.after.text(file) ?? '']),
      )
    : [];
  const misplaced = pairs.flatMap(([was, now]) => (now.isLooselyPlaced && !was.isLooselyPlaced ? [was] : []));
  const changed = [
    ...pairs.flatMap(([was, now]) => (was.state === now.state ? [] : [now])),
    // A new test with nothing in it is a note of work to do.
    ...added.filter(({ state, body }) => state !== 'empty' && body !== ''),
  ];
  return [
    ...weaker,
    ...changed.flatMap(({ file, line, name, state }): Weakening[] =>
      state === 'runs' ? [] : [{ kind: 'test', file, line, message: `the test "${name}" ${STATE_MESSAGES[state]}` }],
    ),
    ...[...gone, ...misplaced].flatMap(({ file, name, body }): Weakening[] =>
      body.trim() !== '' ? [{ kind: 'test', file: delta.moved(file), message: `the test "${name}" was deleted` }] : [],
    ),
  ];
}

/** Suppressions and tests are counted over all changed files together, so one that only moved is not reported. */
export async function sourceWeakenings(delta: Delta): Promise<Weakening[]> {
  const files = [...delta.changed];
  const after = await Promise.all(files.map((file) => marksIn(file, delta.after.text(file))));
  const before = await Promise.all(files.map((file) => marksIn(file, delta.before.text(file))));
  const unreadable = files.flatMap((file, index): Weakening[] =>
    !after[index]?.tests && before[index]?.tests?.length
      ? [{ kind: 'test', file, message: 'its syntax is broken, so its tests cannot be counted' }]
      : [],
  );
  const comparable = before.filter((_, index) => after[index]?.tests);
  return [...newSuppressions(before, after, delta), ...lostTests(comparable, after, delta), ...unreadable];
}
