import { lex, lineFinder } from '../../lib/formats/lex.ts';
import { syntaxOf } from '../../lib/formats/syntax.ts';
import { RUNTIME_DIR } from '../../model/names.ts';
import type { Weakening } from '../../model/weakening.ts';
import type { Delta } from '../delta.ts';
import { Pairing } from '../pairing.ts';
import { withoutStarterTests } from './starter-tests.ts';
import { attributeSuppressions, commentSuppressions, mayHoldDirective, type Suppression } from './suppressions.ts';
import { type TestCase, testsIn } from './tests.ts';
import { weakerTests } from './weaker-tests.ts';

type Located<Item> = Item & {
  readonly file: string;
  readonly line: number;
  /** The text of its line and the next, without formatting. It tells apart two equal suppressions. */
  readonly context: string;
};

/** The suppressions and the tests in one version of one file. */
interface FileScan {
  readonly suppressions: readonly Located<Suppression>[];
  /** `undefined` when a syntax error hides them. */
  readonly tests: readonly Located<TestCase>[] | undefined;
}

const MIN_TEST_SIMILARITY = 0.7;
const EMPTY_SCAN: FileScan = { suppressions: [], tests: [] };

/** Every JavaScript test runner finds a file with such a name. */
const NAMED_AS_TEST = /[._-](test|spec)(-d)?\.\w+$|(^|\/)(__tests__\/|test\.\w+$)/;
/** Only some runners find a file just because it is in such a directory. */
const IN_TEST_DIRECTORY = /(^|\/)tests?\//;

const withoutFormatting = (text: string): string => text.replaceAll(/[\s;,'"`]/g, '');

/** `init` keeps a formatter off its own stanza, with a comment on the line above it and one on the line below. */
function fencesStanza(file: string, lines: readonly string[], line: number): boolean {
  if (file !== 'AGENTS.md' || !lines[line]?.startsWith('<!-- checkride:begin')) return false;
  const end = lines.findIndex((text) => text.startsWith('<!-- checkride:end'));
  return /ignore-start -->/.test(lines[line - 1] ?? '') && /ignore-end -->/.test(lines[end + 1] ?? '');
}

async function scanFile(file: string, text: string | undefined): Promise<FileScan> {
  const syntax = syntaxOf(file);
  if (!text || !syntax || file.startsWith(`${RUNTIME_DIR}/`) || text.includes('\0')) return EMPTY_SCAN;
  const lineAt = lineFinder(text);
  const lines = text.split('\n');
  const locate = <Item extends { readonly offset: number }>(item: Item): Located<Item> => {
    const line = lineAt(item.offset);
    return {
      ...item,
      file,
      line,
      context: withoutFormatting(`${lines[line - 1]?.slice(0, 300)}${lines[line]?.slice(0, 300)}`),
    };
  };
  if (syntax !== 'js') {
    const lexed = lex(text, syntax);
    const attributes = syntax === 'rust' ? attributeSuppressions(lexed.code) : [];
    return {
      suppressions: [...commentSuppressions(lexed.comments), ...attributes]
        .map(locate)
        .filter(({ line }) => !fencesStanza(file, lines, line)),
      tests: testsIn(file, syntax, { ...lexed, text }).map(locate),
    };
  }
  const holdsTests = NAMED_AS_TEST.test(file) || IN_TEST_DIRECTORY.test(file);
  if (!holdsTests && !mayHoldDirective(text)) return EMPTY_SCAN;
  const [{ parseScript }, { scriptTests }] = await Promise.all([
    import('../../lib/formats/javascript.ts'),
    import('./script-tests.ts'),
  ]);
  const script = parseScript(text, file);
  const comments = script?.comments?.map(({ value, start }) => ({ text: value, offset: start ?? 0 }));
  return {
    suppressions: commentSuppressions(comments ?? lex(text, syntax).comments).map(locate),
    tests: holdsTests ? script && scriptTests(text, script.program, !NAMED_AS_TEST.test(file)).map(locate) : [],
  };
}

function newSuppressions(before: readonly FileScan[], after: readonly FileScan[], delta: Delta): Weakening[] {
  const key = ({ directive, rule }: Suppression): string => `${directive} ${rule}`;
  const inFile = (item: Located<Suppression>): string => `${key(item)} ${delta.moved(item.file)}`;
  const { added } = new Pairing(
    before.flatMap(({ suppressions }) => suppressions),
    after.flatMap(({ suppressions }) => suppressions),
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
};

function lostTests(before: readonly FileScan[], after: readonly FileScan[], delta: Delta): Weakening[] {
  const { pairs, gone, added } = new Pairing(
    before.flatMap(({ tests }) => tests ?? []),
    after.flatMap(({ tests }) => tests ?? []),
  )
    .by(({ file, name, state, body }) => `${delta.moved(file)} ${name} ${state} ${withoutFormatting(body)}`)
    .by(({ name, body }) => `${name} ${withoutFormatting(body)}`)
    .by(({ file, name }) => `${delta.moved(file)} ${name}`)
    .by(({ body }) => withoutFormatting(body) || undefined)
    .by(({ name }) => name)
    .bySimilarity(({ name, body }) => `${name} ${body}`, MIN_TEST_SIMILARITY);
  const testFiles = new Set(after.flatMap(({ tests }) => tests?.[0]?.file ?? []));
  const texts = [...testFiles].map((file) => [file, delta.after.text(file) ?? ''] as const);
  const isEdited = pairs.some(([was, now]) => was.body !== now.body);
  const weaker = isEdited ? weakerTests(pairs, texts) : [];
  // A test that moved to a file which the runner may not find counts as deleted.
  const misplaced = pairs.flatMap(([was, now]) => (now.mayBeUndiscovered && !was.mayBeUndiscovered ? [was] : []));
  const inNewState = [
    ...pairs.flatMap(([was, now]) => (was.state === now.state ? [] : [now])),
    // A new test with nothing in it is a note of work to do.
    ...added.filter(({ state, body }) => state !== 'empty' && body !== ''),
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
  const after = await Promise.all(files.map((file) => scanFile(file, delta.after.text(file))));
  const before = await Promise.all(files.map((file) => scanFile(file, delta.before.text(file))));
  const unreadable = files.flatMap((file, index): Weakening[] =>
    !after[index]?.tests && before[index]?.tests?.length
      ? [{ kind: 'test', file, message: 'its syntax is broken, so its tests cannot be counted' }]
      : [],
  );
  const comparable = before.filter((_, index) => after[index]?.tests);
  return [...newSuppressions(before, after, delta), ...lostTests(comparable, after, delta), ...unreadable];
}
