// The tests of Python, Go and Rust.
import type { Lexed } from '../../lib/formats/lex.ts';
import { childOf, type Grammar, type ParsedNode, parserFor, type TreeParser } from '../../lib/formats/syntax-tree.ts';
import { escapesIn } from './escapes.ts';
import { isEmptyBody, type TestCase } from './test-case.ts';

interface ParsedFile extends Lexed {
  readonly text: string;
  readonly parse: TreeParser;
}

/** A function that the runner collects. `marks` is the blanked code of all that applies to it from outside its body. */
interface Declaration {
  readonly name: ParsedNode;
  readonly body: ParsedNode;
  readonly marks: string;
}

interface TestDialect {
  /** The files in which the runner looks for tests. */
  readonly files: RegExp;
  declarationsIn(root: ParsedNode, file: ParsedFile): Declaration[];
  stateOf(marks: string, body: string, file: ParsedFile): TestCase['state'] | undefined;
}

const codeOf = (node: ParsedNode | undefined, { code }: ParsedFile): string =>
  node ? code.slice(node.from, node.to) : '';

const PYTHON_SKIP = /\b(skip(if|If|Unless|Test)?|importorskip|xfail|expectedFailure|SkipTest)\b|\b__test__\s*=\s*False/;
const PYTHON_DEFINITION = /^(DecoratedStatement|FunctionDefinition|ClassDefinition)$/;

/** `scope` is a module or the body of a class. Its other statements may skip all that it holds. */
function pythonTests(scope: ParsedNode, file: ParsedFile, inherited: string = ''): Declaration[] {
  const statements = scope.children();
  const skipsAll = statements
    .filter(({ type }) => !PYTHON_DEFINITION.test(type))
    .map((node) => codeOf(node, file))
    .filter((code) =>
      /^(pytestmark|__test__)\b|\bpytest\.(importorskip|skip)\(|\braise (unittest\.)?SkipTest/.test(code),
    );
  // A later function replaces an earlier one of the same name.
  const [latest, replaced] = [new Map<string, Declaration>(), new Set<Declaration | undefined>()];
  const found = statements.flatMap((statement): Declaration[] => {
    if (/^(If|Try)Statement$/.test(statement.type)) {
      const bodies = statement.children().filter(({ type }) => type === 'Body');
      return bodies.flatMap((body) => pythonTests(body, file, `${inherited} skipif`));
    }
    const node = statement.type === 'DecoratedStatement' ? statement.children().at(-1) : statement;
    const [name, body] =
      node && PYTHON_DEFINITION.test(node.type) ? [childOf(node, 'VariableName'), childOf(node, 'Body')] : [];
    if (!node || !name || !body) return [];
    const marks = [inherited, ...skipsAll, file.code.slice(statement.from, node.from)].join('\n');
    if (node.type === 'FunctionDefinition') {
      const test = { name, body, marks };
      replaced.add(latest.get(codeOf(name, file)));
      latest.set(codeOf(name, file), test);
      return codeOf(name, file).startsWith('test') ? [test] : [];
    }
    // A class of another name is collected only through a base, or as the base of another.
    const isCollected = /^Test|Mixin|Base/.test(codeOf(name, file)) || childOf(node, 'ArgList') !== undefined;
    return pythonTests(body, file, isCollected ? marks : `${marks} skip`);
  });
  return found.filter((test) => !replaced.has(test));
}

const python: TestDialect = {
  files: /(^|\/)(test_?[^/]*|[^/]*_test)\.py$/,
  declarationsIn: (root, file) => pythonTests(root, file),
  stateOf(marks, body) {
    const skipsItself = /\b(pytest|self|unittest)\.(skip(Test)?|importorskip|xfail|SkipTest)\b/.test(body);
    if (skipsItself || PYTHON_SKIP.test(marks)) return 'skipped';
    return /\bparametrize\(\s*"+\s*,\s*(\[\s*\]|\(\s*\))/.test(marks) ? 'no-cases' : undefined;
  },
};

/** A constraint that names a tag of the project's own keeps the file out of a plain `go test`. */
function hasOwnBuildTag({ comments }: Lexed): boolean {
  const platform = /^(go1\.\d+|unix|linux|darwin|windows|\w+bsd|cgo|amd64|arm64)$/;
  const constraint = comments.find(({ text }) => text.startsWith('go:build '))?.text.slice('go:build '.length);
  return constraint?.match(/(?<![!\w.])[\w.]+/g)?.some((tag) => !platform.test(tag)) ?? false;
}

const go: TestDialect = {
  files: /(^|\/)[^_./][^/]*_test\.go$/,
  declarationsIn: (root, file) =>
    root.children().flatMap((node) => {
      const [name, body] = /^(Function|Method)Decl$/.test(node.type)
        ? [childOf(node, 'DefName', 'FieldName'), childOf(node, 'Block')]
        : [];
      const isTest = /^(Test(?!Main$)|Fuzz|Example)(?![a-z])/.test(codeOf(name, file));
      return name && body && isTest ? [{ name, body, marks: '' }] : [];
    }),
  stateOf: (_, body, file) => (hasOwnBuildTag(file) || /\.Skip(f|Now)?\(/.test(body) ? 'skipped' : undefined),
};

const RUST_TEST = /#\[(\w+::)*(test|rstest|test_case)\b/;

/** `scope` is a file, a module, or what a macro such as `proptest!` is given. */
function rustTests(scope: ParsedNode, file: ParsedFile, inherited: string = ''): Declaration[] {
  const items = scope.children();
  const inner = items.filter(({ type }) => type === 'InnerAttribute').map((node) => codeOf(node, file));
  return items.flatMap((item): Declaration[] => {
    if (!RUST_TEST.test(codeOf(item, file))) return [];
    const parts = item.type === 'AttributeItem' ? item.children() : [item];
    const node = parts.findLast(({ type }) => /^(FunctionItem|ModItem|MacroInvocation)$/.test(type));
    if (!node) return rustTests(item, file, inherited);
    const own = file.code.slice(item.from, node.from);
    const marks = [inherited, ...inner, own].join('\n');
    const [name, body] = [childOf(node, 'BoundIdentifier'), childOf(node, 'Block', 'DeclarationList', 'BracedTokens')];
    if (!body) return [];
    if (node.type === 'FunctionItem') return name && RUST_TEST.test(own) ? [{ name, body, marks }] : [];
    const tokens = node.type === 'MacroInvocation' && file.text.slice(body.from + 1, body.to - 1);
    return rustTests(tokens === false ? body : file.parse(tokens, body.from + 1), file, marks);
  });
}

const RUST_NEVER = /#!?\[cfg\s*\(\s*(any\s*\(\s*\)|false|FALSE|not\s*\(\s*test\s*\))\s*\)/;

const rust: TestDialect = {
  files: /\.rs$/,
  declarationsIn: (root, file) => rustTests(root, file),
  stateOf(marks) {
    if (/#\[(cfg_attr\([^\]]*)?\bignore\b/.test(marks) || RUST_NEVER.test(marks)) return 'skipped';
    return /#\[should_panic\b/.test(marks) ? 'inverted' : undefined;
  },
};

const DIALECTS: Readonly<Record<Grammar, TestDialect>> = { python, go, rust };

export async function parsedTests(name: string, grammar: Grammar, text: string, lexed: Lexed): Promise<TestCase[]> {
  const dialect = DIALECTS[grammar];
  if (!dialect.files.test(name) || (grammar === 'rust' && !RUST_TEST.test(lexed.code))) return [];
  const file = { ...lexed, text, parse: await parserFor(grammar) };
  return dialect.declarationsIn(file.parse(text), file).map((test) => {
    // Python's body starts with a colon, and the others are in braces.
    const [start, end] = [test.body.from + 1, test.body.to - Number(grammar !== 'python')];
    const code = file.code.slice(start, end);
    return {
      name: text.slice(test.name.from, test.name.to),
      offset: test.name.from,
      end,
      body: text.slice(start, end),
      escapes: () => escapesIn(test.body, file.code, start),
      state: dialect.stateOf(test.marks, code, file) ?? (isEmptyBody(code) ? 'empty' : 'runs'),
    };
  });
}
