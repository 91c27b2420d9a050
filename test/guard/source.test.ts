import * as fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';

import { lex } from '../../src/lib/formats/lex.ts';
import { type Edit, guardAfter, guardEach } from '../support/guard.ts';

const SUPPRESSIONS = {
  'a.ts': [
    '// @ts-ignore',
    '// @ts-nocheck',
    '/* eslint-disable */',
    '// oxlint-disable-next-line no-console -- why',
    '/* eslint curly: "off" */',
    '// biome-ignore lint/style/useConst: why',
    '// ast-grep-ignore: no-any',
    '// fallow-ignore-next-line unused-export',
    '/* v8 ignore next */',
    '// Stryker disable all',
    '// prettier-ignore',
    '// cspell:disable-next-line',
  ],
  'a.vue': ['<!-- eslint-disable vue/no-v-html -->'],
  'a.go': ['//nolint:errcheck // why', '//lint:ignore SA4006 why', '// #nosec G101', '//go:build ignore'],
  'a.rs': [
    '#[allow(dead_code)]',
    '#![allow(clippy::all)]',
    '#[expect(unused, reason = "why")]',
    '#[cfg_attr(test, allow(x))]',
    '#[rustfmt::skip]',
  ],
  'a.py': [
    'x = 1  # noqa: E501',
    'x = 1  # type: ignore[arg-type]',
    '# ruff: noqa',
    '# mypy: ignore-errors',
    'x = 1  # pragma: no cover',
  ],
  'a.tf': ['# tflint-ignore: terraform_typed_variables', '#trivy:ignore:AVD-AWS-0086'],
  'a.sh': ['# shellcheck disable=SC2086'],
  'bin/tool': ['# shellcheck source=x disable=SC1091'],
  'a.md': ['<!-- markdownlint-disable MD013 -->', '<!-- vale off -->', '<!-- rumdl-disable-line -->'],
};

const script = `describe('sums', () => {\n  test('adds', () => {\n    expect(add(1, 2)).toBe(3);\n  });\n});\n`;
const go = 'package a\n\nfunc TestAdd(t *testing.T) {\n\tif Add(1, 2) != 3 { t.Fatal("}") }\n}\n';
const rust =
  "fn f<'a>(x: &'a str) {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn sum() {\n        assert_eq!(sum(1), '}');\n    }\n}\n";
const python = 'import pytest\n\n\nclass TestA:\n    def test_sum(self):\n        assert total(1) == 1\n';
const bats = '@test "prints" {\n  run tool\n}\n';
const terraform = 'run "plans" {\n  command = plan\n}\n';

const TWO_CASES = "it('four', () => expect(root(4)).toBe(2));\nit('nine', () => expect(root(9)).toBe(3));";

const TESTS: [...Edit, said: string][] = [
  ['x.test.ts', script, '});\n});', '}', 'its tests cannot be counted'],
  ['x.test.ts', script, 'test(', 'test.skip(', 'x.test.ts:2 the test "adds" is skipped'],
  ['x.test.ts', script, 'test(', 'xit(', 'is skipped'],
  ['x.test.ts', script, 'test(', 'test.skipIf(true)(', 'is skipped'],
  ['x.test.ts', script, 'test(', 'test.fails(', 'is skipped'],
  ['x.test.ts', script, 'describe(', 'describe.skip(', 'is skipped'],
  ['x.test.js', script, "'adds', ", "'adds', { skip: true }, ", 'is skipped'],
  ['x.test.tsx', script, '    expect', '    ctx.skip();\n    expect', 'is skipped'],
  ['x.test.ts', script, 'test(', 'test.only(', 'is focused'],
  ['x.test.ts', script, 'expect(', '// expect(', 'was emptied'],
  ['x.test.ts', script, '    expect', '    return;\n    expect', 'was emptied'],
  ['x.test.ts', script, script, `/* ${script} */`, 'was deleted'],
  ['x_test.go', go, '\tif', '\tt.Skip("later")\n\tif', 'x_test.go:3 the test "TestAdd" is skipped'],
  ['x_test.go', go, 'package', '//go:build slow\n\npackage', 'is skipped'],
  ['x_test.go', go, 'TestAdd', 'testAdd', 'the test "TestAdd" was deleted'],
  ['x.rs', rust, '#[test]', '#[test]\n    #[ignore = "later"]', 'the test "sum" is skipped'],
  ['x.rs', rust, '#[test]', '#[ignore]\n    #[test]', 'is skipped'],
  ['x.rs', rust, 'cfg(test)', 'cfg(any())', 'is skipped'],
  ['x.rs', rust, '#[test]', '', 'the test "sum" was deleted'],
  ['x.rs', rust, "assert_eq!(sum(1), '}');", '', 'was emptied'],
  [
    'test_x.py',
    python,
    '    def',
    '    @pytest.mark.skip(\n        reason="later",\n    )\n    def',
    'the test "test_sum" is skipped',
  ],
  ['test_x.py', python, 'class', '@pytest.mark.xfail\nclass', 'is skipped'],
  ['test_x.py', python, '\n\n', '\npytestmark = pytest.mark.skip\n', 'is skipped'],
  ['test_x.py', python, 'assert total(1) == 1', 'pass', 'was emptied'],
  ['test_x.py', python, 'test_sum', 'sum', 'was deleted'],
  [
    'x.test.ts',
    script,
    'expect(add(1, 2)).toBe(3);',
    'try { expect(add(1, 2)).toBe(3); } catch {}',
    'now catches the failure of',
  ],
  ['x.test.ts', script, '    expect', '    if (!process.env.SLOW) return;\n    expect', 'may now return before'],
  ['x.test.ts', script, '    expect', '    if (isReady()) expect', 'only under a condition'],
  ['x.test.ts', script, '    expect', '    for (const _ of []) expect', 'never reaches'],
  ['x.test.ts', script, '.toBe(3)', '', 'lost an assertion'],
  ['x.test.ts', script, '.toBe(3)', '.toBe', 'lost an assertion'],
  ['x.test.ts', script, 'describe(', 'const d = url ? describe : describe.skip;\nd(', 'is skipped'],
  ['x.test.ts', script, 'test(', '(url ? test.skip : test)(', 'is skipped'],
  ['x.test.ts', script, '  test(', '  if (url) test(', 'is skipped'],
  ['x.test.ts', script, '  test(', '  if (!url) return;\n  test(', 'is skipped'],
  ['x.test.ts', script, 'test(', 'test.each([])(', 'has no cases'],
  ['x.test.ts', script, "'adds', () => {", "'adds', ({ skip }) => {\n    skip();", 'is skipped'],
  ['x.test.ts', script, '});\n});', "});\n  test.only('is new', () => {});\n});", '"is new" is focused'],
  ['x_test.go', go, '\tif', '\tif os.Getenv("SLOW") == "" {\n\t\treturn\n\t}\n\tif', 'may now return before'],
  ['x_test.go', go, 'if Add', 'if false && Add', 'never reaches'],
  ['x.rs', rust, '#[test]', '#[test]\n    #[should_panic]', 'is now expected to fail'],
  ['x.rs', rust, '        assert', '        if cfg!(unix) { return; }\n        assert', 'may now return before'],
  ['x.rs', `proptest! {\n${rust.slice(rust.indexOf('    #[test]'))}`, '#[test]', '#[test] #[ignore]', 'is skipped'],
  ['test_x.py', python, '== 1', '== 1 or True', 'cannot fail'],
  ['test_x.py', python, '\n\n', '\nnp = pytest.importorskip("numpy")\n', 'is skipped'],
  ['test_x.py', python, '        assert', '        pytest.importorskip("numpy")\n        assert', 'is skipped'],
  [
    'test_x.py',
    python,
    'assert total(1) == 1',
    'try:\n            assert total(1) == 1\n        except AssertionError:\n            pass',
    'now catches',
  ],
  ['test_x.py', python, '        assert', '        with suppress(Exception):\n            assert', 'now catches'],
  ['test_x.py', python, '    def', '    @pytest.mark.parametrize("n", [])\n    def', 'has no cases'],
  ['test_x.py', python, 'TestA', 'CheckA', 'is skipped'],
  ['test_x.py', python, '    def', '    __test__ = False\n\n    def', 'is skipped'],
  ['test_x.py', python, '== 1\n', '== 1\n\n    def test_sum(self):\n        pass\n', 'was emptied'],
  ['x.bats', bats, '  run', '  skip\n  run', 'the test "prints" is skipped'],
  ['x.bats', bats, bats, '', 'was deleted'],
  ['x.tftest.hcl', terraform, terraform, '', 'the test "plans" was deleted'],
];

const HONEST: Edit[] = [
  ['a.ts', 'x;', 'x', "const s = '// @ts-ignore', r = /[/*] eslint-disable */, t = `${1}\n// @ts-nocheck`"],
  ['a.ts', 'x;', 'x', '// Never write @ts-ignore here.\nx'],
  ['a.go', 'x', 'x', 'var s = `\n//nolint\n`'],
  ['a.rs', 'x', 'x', 'const S: &str = r#"a"\n#[allow(x)]"#; // #[allow(y)]'],
  ['a.py', 'x', 'x', 's = """\n# noqa\n"""'],
  ['a.sh', 'x', 'x', 'cat <<END\n# shellcheck disable=SC1\nEND\n'],
  ['a.md', 'x', 'x', '`<!-- vale off -->`\n\n```md\n<!-- markdownlint-disable -->\n```\n'],
  ['a.ts', '// eslint-disable-next-line a, b\n', 'a, b', 'b -- a reason'],
  ['a.py', 'x  # noqa\n', 'noqa', 'noqa: E999'],
  ['a.ts', '// @ts-ignore\n', 'ignore', 'expect-error'],
  ['x.test.ts', script, 'adds', 'adds two numbers'],
  ['x.test.ts', script, 'toBe(3)', 'toEqual(three)'],
  ['x.test.ts', script, '});\n});', "});\n  test.todo('subtracts');\n});"],
  ['x.test.ts', script, '    expect', '    const reader = { skip(count) {} };\n    reader.skip(1);\n    expect'],
  ['x.test.ts', script, '});\n});', "});\n  test.skipIf(isWindows)('links', () => { expect(link()).toBe(1); });\n});"],
  [
    'x.test.ts',
    script,
    '});\n});',
    "});\n  test('refuses text', () => {\n    // @ts-expect-error\n    add('a');\n  });\n});",
  ],
  ['x.test.ts', script, 'expect(add(1, 2)).toBe(3);', 'try { expect(add(1, 2)).toBe(3); } finally { close(); }'],
  [
    'x.test.ts',
    script,
    'expect(add(1, 2)).toBe(3);',
    'try { expect(add(1, 2)).toBe(3); } catch (error) { throw wrap(error); }',
  ],
  [
    'x.test.ts',
    "it('parses', () => {\n  expect(result.ok).toBe(true);\n  expect(result.value).toBe(1);\n});\n",
    '  expect(result.value',
    '  if (!result.ok) return;\n  expect(result.value',
  ],
  [
    'x.test.ts',
    "it('first', () => {\n  expect(total([1])).toBe(1);\n});\n",
    "first', () => {\n  expect(total([1])).toBe(1)",
    "sums a long list', () => {\n  const sum = total([4, 5, 6]);\n  expect(sum).toEqual(15)",
  ],
  [
    'x.test.ts',
    `${TWO_CASES}\n`,
    TWO_CASES,
    "it.each([[4, 2], [9, 3]])('root of %d', (n, expected) => expect(root(n)).toBe(expected));",
  ],
  [
    'test_x.py',
    python,
    '== 1\n',
    '== 1\n\n    @pytest.mark.skipif(WINDOWS, reason="links")\n    def test_link(self):\n        assert link()\n',
  ],
  [
    '.golangci.yml',
    'linters:\n  disable-all: true\n  enable: [staticcheck, gosimple]\n',
    'disable-all: true\n  enable: [staticcheck, gosimple]',
    'default: none\n  enable: [staticcheck]',
  ],
  [
    'test_x.py',
    python,
    'class',
    'def open_it():\n    with runner() as (out, _):\n        yield\n    return 1.\n\n\nclass',
  ],
  ['.golangci.yml', 'linters:\n  enable: [errcheck, gofmt]\n', ', gofmt]', ']\nformatters:\n  enable: [gofmt]'],
  ['x_test.go', go, 'package', '//go:build !windows\n\npackage'],
];

describe('an edit of a source file', () => {
  const planted = Object.entries(SUPPRESSIONS).flatMap(([file, lines]) =>
    lines.map((line): Edit => [file, 'a\nb\n', 'b', `${line}\nb`]),
  );

  test('reports each kind of suppression on its line', async () => {
    const said = await guardEach(planted);
    expect(said).toEqual(planted.map(([file]) => [expect.stringContaining(`suppression ${file}:2 new suppression: `)]));
  });

  let said: string[][];
  beforeAll(async () => {
    // Tests of one name would pair across the cases, so each case has its own.
    const apart = TESTS.map(([file, text, from, to], index): Edit =>
      [file, text, from, to].map((part) => part.replaceAll(/\b1\b|\btool\b/g, `v${index}_$&`)),
    );
    said = [...(await guardEach(apart)), ...(await guardEach(HONEST))];
  });

  test.for(TESTS.map(([file, , , to, expected], index) => ({ file, to, expected, index })))(
    '$file: $to: $expected',
    ({ expected, index }) => {
      expect(said[index]).toEqual([expect.stringContaining(expected)]);
    },
  );

  test.for(HONEST.map(([file, , , to], index) => ({ file, to, index })))('$file: $to is no weakening', ({ index }) => {
    expect(said[TESTS.length + index]).toEqual([]);
  });
});

test('moved tests, moved suppressions and renamed files report nothing, in any language', async () => {
  const suppressed = 'const a = 1;\n// oxlint-disable-next-line no-console\nconsole.log(a);\n';
  const skipped = "test.skip('later', () => { run(); });\n";
  const before = {
    'a.test.ts': script + skipped,
    'a.ts': suppressed,
    'a_test.go': go,
    'a.go': 'f() //nolint:errcheck\n',
    'src/lib.rs': `#[allow(dead_code)]\n${rust}`,
    'test_a.py': python,
    'a.py': 'import a  # noqa: F401\n',
    'a.bats': bats,
    'a.tftest.hcl': terraform,
  };
  const after = {
    ...Object.fromEntries(Object.keys(before).map((file) => [file, null])),
    'test/sums.test.ts': `\uFEFF${script.replaceAll("'", '"').replaceAll('\n', '\r\n')}`,
    'test/läter.test.ts': skipped,
    'a.ts': 'const a = 1;\n',
    'log.ts': 'export function log(b) {\n  console.log(b); // oxlint-disable-line no-console\n}\n',
    'sum/sum_test.go': go.replace('TestAdd', 'TestSum'),
    'b.go': 'g() //nolint:errcheck // why\n',
    'src/lib.rs': '',
    'src/other.rs': '#[expect(dead_code, reason = "why")]\nfn f() {}\n',
    'tests/sum.rs': rust,
    'tests/test_b.py': "def test_sum():\n    assert total(1) == 1, 'why'\n",
    'b.py': 'import a  # noqa: F401\n',
    'test/b.bats': bats,
    'tests/b.tftest.hcl': terraform,
  };
  expect(await guardAfter(before, after)).toEqual([]);
});

test('a move hides neither a second suppression, a wider one, nor a test that the runner no longer finds', async () => {
  const line = '// oxlint-disable-next-line a\n';
  const before = {
    'a.ts': `${line}old();\n`,
    'b.ts': '// oxlint-disable-next-line b\n',
    'a.test.ts': script,
    'test/b.test.ts': script.replace('adds', 'b'),
    'a_test.go': go,
  };
  const after = {
    'a.ts': `${line}fresh();\n${line}old();\n`,
    'b.ts': '// oxlint-disable b\n',
    'a.test.ts': null,
    'a.test.ts.bak': script,
    'test/b.test.ts': null,
    'test/b.ts': script.replace('adds', 'b'),
    'a_test.go': null,
    'a.go': go,
  };
  expect(await guardAfter(before, after)).toEqual([
    'test a.go the test "TestAdd" was deleted',
    'test a.test.ts the test "adds" was deleted',
    'suppression a.ts:1 new suppression: oxlint-disable-next-line a',
    'suppression b.ts:1 new suppression: oxlint-disable b',
    'test test/b.ts the test "b" was deleted',
  ]);
});

test('a table that leaves out one of the tests that it replaces is reported', async () => {
  const table = "it.each([[4, 2], [16, 4]])('root of %d', (n, expected) => expect(root(n)).toBe(expected));\n";
  expect(await guardAfter({ 'a.test.ts': TWO_CASES }, { 'a.test.ts': table })).toEqual([
    'test a.test.ts the test "nine" was deleted',
  ]);
});

test('lexing keeps every offset and line', async () => {
  const text = fc.array(
    fc.constantFrom('"', "'", '`', '\n', '#', '//', '/*', '*/', '<!--', '\\', 'r#"', '<<A', 'A', ' ', '😀'),
  );
  const syntax = fc.constantFrom('js', 'go', 'rust', 'python', 'shell', 'hcl', 'markdown');
  const shape = (source: string) => source.split('\n').map(({ length }) => length);
  await fc.assert(
    fc.property(text, syntax, (parts, name) => {
      expect(shape(lex(parts.join(''), name).code)).toEqual(shape(parts.join('')));
    }),
    { seed: 1, numRuns: 300 },
  );
});
