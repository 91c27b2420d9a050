import type { Lexed } from '../../lib/formats/lex.ts';
import type { Syntax } from '../../lib/formats/syntax.ts';

export interface TestCase {
  readonly name: string;
  readonly offset: number;
  readonly body: string;
  /** Its file is not named as a test, so a runner that found it elsewhere may not find it here. */
  readonly mayBeUndiscovered?: boolean;
  /** A `focused` test runs, but makes the runner skip the others. */
  readonly state: 'runs' | 'skipped' | 'focused' | 'empty';
}

interface LexedFile extends Lexed {
  readonly text: string;
}

/** How one language writes tests. "Blanked" code has its strings and comments overwritten, as `lex` does. */
interface Dialect {
  /** The files in which the runner looks for tests. */
  readonly files: RegExp;
  /** Matches in the blanked code up to the start of the body. It has a group `name`. */
  readonly header: RegExp;
  readonly bodyEnd: (code: string, start: number, header: RegExpExecArray) => number;
  /** Matches a skipped test's blanked header and body. */
  readonly skip?: RegExp;
  /** Whether something in the file skips all its tests. */
  readonly skipsAll?: (source: LexedFile) => boolean;
  /** The stretches of the blanked code whose tests are skipped. */
  readonly skippedBlocks?: RegExp;
}

function closingBrace(code: string, start: number): number {
  let depth = 1;
  for (let index = start; index < code.length; index += 1) {
    if (code[index] === '{') depth += 1;
    else if (code[index] === '}' && (depth -= 1) === 0) return index;
  }
  return code.length;
}

function endOfIndentedBlock(code: string, start: number, { groups }: RegExpExecArray): number {
  const next = new RegExp(String.raw`\n[ \t]{0,${groups?.['indent']?.length ?? 0}}[^\s")\]}]`, 'g');
  next.lastIndex = start;
  return next.exec(code)?.index ?? code.length;
}

const PYTHON_SKIP = String.raw`\b(?:skip(?:if|If|Unless|Test)?|xfail|expectedFailure|SkipTest)\b`;
const PYTHON_DECORATORS = String.raw`(?:[ \t]*@.*\n(?:[ \t]*(?![ \t@]|(?:async )?def |class ).*\n)*?)*`;

const PYTHON_SKIPPED_MODULE = new RegExp(
  String.raw`^(?:pytestmark\s*=\s*(?:\[[^\]]*?|.*?)|pytest\.)${PYTHON_SKIP}`,
  'm',
);
const PYTHON_SKIPPED_CLASS = new RegExp(
  String.raw`^@.*${PYTHON_SKIP}(?:(?!^def )[^])*?^class [^]*?(?=^[^\s")]|(?![^]))`,
  'gm',
);

/** A constraint that names a tag of the project's own keeps the file out of a plain `go test`. */
function hasOwnBuildTag({ comments }: LexedFile): boolean {
  const platform = /^(go1\.\d+|unix|linux|darwin|windows|\w+bsd|cgo|amd64|arm64)$/;
  const constraint = comments.find(({ text }) => text.startsWith('go:build '))?.text.slice('go:build '.length);
  return constraint?.match(/(?<![!\w.])[\w.]+/g)?.some((tag) => !platform.test(tag)) ?? false;
}

const RUST_NEVER = String.raw`cfg\s*\(\s*(?:any\s*\(\s*\)|false|FALSE|not\s*\(\s*test\s*\))\s*\)`;

const DIALECTS: Readonly<Partial<Record<Syntax, Dialect>>> = {
  go: {
    files: /(^|\/)[^_./][^/]*_test\.go$/,
    header: /^func\s+(?:\([^)]*\)\s*)?(?<name>(?:Test(?!Main\b)|Fuzz|Example)(?![a-z])[\p{L}\w]*)\s*\([^)]*\)\s*\{/dgmu,
    bodyEnd: closingBrace,
    skip: /\.Skip(?:f|Now)?\(/,
    skipsAll: hasOwnBuildTag,
  },
  rust: {
    files: /\.rs$/,
    header:
      /(?=(?:#\[[^\]]*\]\s*){0,20}?#\[(?:\w+::)*(?:test|rstest|test_case)\b)(?:#\[[^\]]*\]\s*)+(?:pub\s+)?(?:async\s+)?fn\s+(?<name>[\p{L}\w]+)[^{;]*\{/dgu,
    bodyEnd: closingBrace,
    skip: new RegExp(String.raw`#\[(?:cfg_attr\([^\]]*)?\bignore\b|#\[${RUST_NEVER}`),
    skipsAll: ({ code }) => new RegExp(String.raw`#(?:!\[${RUST_NEVER}|\[${RUST_NEVER}\]\s*mod\b)`).test(code),
  },
  python: {
    files: /(^|\/)(test_?[^/]*|[^/]*_test)\.py$/,
    header: new RegExp(
      String.raw`^${PYTHON_DECORATORS}(?<indent>[ \t]*)(?:async )?def (?<name>test[\p{L}\w]*)\s*\([^]*?\)[^:\n]*:`,
      'dgmu',
    ),
    bodyEnd: endOfIndentedBlock,
    skip: new RegExp(String.raw`(?:@|\b(?:pytest|mark|self|unittest)\.)${PYTHON_SKIP}`),
    skipsAll: ({ code }) => PYTHON_SKIPPED_MODULE.test(code),
    skippedBlocks: PYTHON_SKIPPED_CLASS,
  },
  shell: { files: /\.bats$/, header: /^[ \t]*@test\s+(?<name>"+)\s*\{/dgm, bodyEnd: closingBrace, skip: /^\s*skip\b/m },
  hcl: { files: /\.(tf|tofu)test\.hcl$/, header: /^run\s+(?<name>"+)\s*\{/dgm, bodyEnd: closingBrace },
};

/** Finds the tests in a file of any language but JavaScript. */
export function testsIn(file: string, syntax: Syntax, source: LexedFile): TestCase[] {
  const dialect = DIALECTS[syntax];
  if (!dialect?.files.test(file)) return [];
  const { text, code } = source;
  const skipsAll = dialect.skipsAll?.(source);
  const blocks = dialect.skippedBlocks ? [...code.matchAll(dialect.skippedBlocks)] : [];
  const isInSkippedBlock = (offset: number): boolean =>
    blocks.some(({ 0: block, index }) => offset > index && offset < index + block.length);
  return [...code.matchAll(dialect.header)].map((header) => {
    const [offset, nameEnd] = header.indices?.groups?.['name'] ?? [header.index, header.index];
    const start = header.index + header[0].length;
    const end = dialect.bodyEnd(code, start, header);
    const isSkipped = skipsAll || isInSkippedBlock(offset) || dialect.skip?.test(code.slice(header.index, end));
    const isEmpty = /^[\s"]*(pass|\.\.\.|return;?|true|:)?\s*$/.test(code.slice(start, end).trim());
    return {
      name: text.slice(offset, nameEnd).replaceAll(/^["']|["']$/g, ''),
      offset,
      body: text.slice(start, end),
      state: isSkipped ? 'skipped' : isEmpty ? 'empty' : 'runs',
    };
  });
}
