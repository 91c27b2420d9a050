import { commentsIn, lex, lineFinder } from '../../lib/formats/lex.ts';
import { syntaxOf } from '../../lib/formats/syntax.ts';
import { RUNTIME_DIR } from '../../model/names.ts';
import type { Delta } from '../delta.ts';
import { blockTests } from './block-tests.ts';
import { parsedTests } from './parsed-tests.ts';
import { attributeSuppressions, commentSuppressions, mayHoldDirective, type Suppression } from './suppressions.ts';
import type { TestCase } from './test-case.ts';

export type Located<Item> = Item & {
  readonly file: string;
  readonly line: number;
  /** The text of its line and the next, without formatting. It tells apart two equal suppressions. */
  readonly context: string;
};

export type LocatedTest = Located<TestCase>;

/** The suppressions and the tests in one version of one file. */
export interface FileScan {
  readonly suppressions: readonly Located<Suppression>[];
  /** `undefined` when a syntax error or the file's size hides them. */
  readonly tests: readonly LocatedTest[] | undefined;
}

/** A parser needs about a hundred times the text's size in memory. */
const MAX_PARSED_LENGTH = 2 * 1024 * 1024;
const EMPTY_SCAN: FileScan = { suppressions: [], tests: [] };

/** Every JavaScript test runner finds a file with such a name. */
const NAMED_AS_TEST = /[._-](test|spec)(-d)?\.\w+$|(^|\/)(__tests__\/|test\.\w+$)/;
/** Only some runners find a file just because it is in such a directory. */
const IN_TEST_DIRECTORY = /(^|\/)tests?\//;

export const isTestFile = (file: string): boolean =>
  NAMED_AS_TEST.test(file) || IN_TEST_DIRECTORY.test(file) || /(^|\/)(test_[^/]*|conftest)\.py$|\.snap$/.test(file);

export const withoutFormatting = (text: string): string => text.replaceAll(/[\s;,'"`]/g, '');

/** `init` keeps a formatter off its own stanza, with a comment on the line above it and one on the line below. */
function fencesStanza(file: string, lines: readonly string[], line: number): boolean {
  if (file !== 'AGENTS.md' || !lines[line]?.startsWith('<!-- checkride:begin')) return false;
  const end = lines.findIndex((text) => text.startsWith('<!-- checkride:end'));
  return /ignore-start -->/.test(lines[line - 1] ?? '') && /ignore-end -->/.test(lines[end + 1] ?? '');
}

export async function scanFile(file: string, text: string | undefined): Promise<FileScan> {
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
  if (text.length > MAX_PARSED_LENGTH) {
    const comments = mayHoldDirective(text) ? commentsIn(text, syntax) : [];
    return { suppressions: commentSuppressions(comments).map(locate), tests: undefined };
  }
  if (syntax !== 'js') {
    const isParsed = syntax === 'python' || syntax === 'go' || syntax === 'rust';
    const lexed = lex(text, syntax);
    const attributes = syntax === 'rust' ? attributeSuppressions(lexed.code) : [];
    return {
      suppressions: [...commentSuppressions(lexed.comments), ...attributes]
        .map(locate)
        .filter(({ line }) => !fencesStanza(file, lines, line)),
      tests: (isParsed ? await parsedTests(file, syntax, text, lexed) : blockTests(file, syntax, text, lexed.code)).map(
        locate,
      ),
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
    suppressions: commentSuppressions(comments ?? commentsIn(text, syntax)).map(locate),
    tests: holdsTests ? script && scriptTests(text, script.program, !NAMED_AS_TEST.test(file)).map(locate) : [],
  };
}

/** Scans each changed file in both versions. The lists are in the order of `delta.changed`. */
export async function scanChanges(delta: Delta): Promise<{ before: FileScan[]; after: FileScan[] }> {
  const [before = [], after = []] = await Promise.all(
    [delta.before, delta.after].map((version) =>
      Promise.all([...delta.changed].map((file) => scanFile(file, version.text(file)))),
    ),
  );
  return { before, after };
}
