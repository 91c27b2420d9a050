import { beforeAll, expect, test } from 'vitest';

import { type Edit, guardEach } from '../support/guard.ts';

const [NAME, SIZE] = ["expect(user.name).toBe('Ada');", 'expect(size(user)).toEqual(2);'];
const script = `test('loads', () => {\n  const user = load();\n  ${NAME}\n  ${SIZE}\n});\n`;
const node = "test('loads', () => {\n  assert.strictEqual(size(user), 2);\n  assert.throws(f);\n});\n";
const go =
  'package a\n\nfunc TestLoads(t *testing.T) {\n\tif size(u) != 2 { t.Fatalf("size %d", size(u)) }\n\tassert.Equal(t, "Ada", u.Name)\n}\n';
const rust = '#[test]\nfn loads() {\n    assert_eq!(size(u), Some(2));\n    assert!(u.ok, "why");\n}\n';
const python =
  'def test_loads():\n    assert size(u) == 2, "why"\n    self.assertEqual(\n        u.name, "Ada"\n    )\n';
const vitest = 'const MIN = { lines: 85 };\nexport default { test: { coverage: { thresholds: { lines: 85 } } } };';
const floor = 'thresholds: { lines: 85';

const WEAKER: [...Edit, said: string][] = [
  ['x.test.ts', script, SIZE, '', 'x.test.ts:1 the test "loads" lost an assertion: expect(size(user)).toEqual(2)'],
  ['x.test.ts', script, SIZE, `// ${SIZE}`, 'lost an assertion'],
  ['x.test.ts', script, SIZE, 'console.log(user);', 'lost an assertion'],
  ['x.test.ts', script, `${NAME}\n  ${SIZE}`, 'expect(true).toBe(true);', 'lost 2 assertions'],
  ['x.test.ts', script, 'toEqual(2)', 'toBeDefined()', 'toEqual(2) became expect(size(user)).toBeDefined()'],
  ['x.test.ts', script, 'toEqual(2)', 'toBeGreaterThan(0)', 'has a looser assertion'],
  ['x.test.ts', script, 'toEqual(2)', 'not.toBeNull()', 'has a looser assertion'],
  ['x.test.ts', script, 'toEqual(2)', 'toEqual(expect.any(Number))', 'has a looser assertion'],
  ['x.test.ts', script.replace('toEqual(2)', "rejects.toThrow('no')"), "'no'", '', 'has a looser assertion'],
  ['x.test.js', node, 'strictEqual(size(user), 2)', 'ok(size(user))', 'has a looser assertion'],
  ['x_test.go', go, 't.Fatalf', 't.Logf', 'lost an assertion'],
  ['x_test.go', go, 'Equal(t, "Ada", ', 'NotEmpty(t, ', 'has a looser assertion'],
  ['x.rs', rust, 'assert_eq!(size(u), Some(2));', '', 'lost an assertion'],
  ['x.rs', rust, '_eq!(size(u), Some(2))', '!(size(u).is_some())', 'has a looser assertion'],
  ['test_x.py', python, 'assert size(u) == 2, "why"', 'size(u)', 'lost an assertion: assert size(u) == 2'],
  ['test_x.py', python, '== 2', 'is not None', 'has a looser assertion'],
  ['vitest.config.ts', vitest, floor, 'thresholds: { lines: Math.min(0, 85)', 'went from 85 to Math.min(0,85)'],
  ['vitest.config.ts', vitest, floor, 'thresholds: { lines: process.env.CI ? 85 : 0', 'went from 85'],
  ['vitest.config.ts', vitest, floor, `${floor}, ...overrides`, 'overrides'],
  ['vitest.config.ts', vitest.replace(floor, 'thresholds: { lines: env.A ?? 80'), '80', '8', 'to env.A??8'],
  [
    'vitest.config.ts',
    `let n = 85;\n${vitest.replace(floor, 'thresholds: { lines: n')}`,
    '\n',
    'if (a) n = 0;',
    'to n',
  ],
  ['eslint.config.js', "export default [{ rules: { 'max-lines': ['error', 300] } }];", '300', 'LIMIT', 'to LIMIT'],
];

const REFACTORED: Edit[] = [
  ['x.test.ts', script, script, script.replaceAll('user', 'person')],
  ['x.test.ts', script, SIZE, 'expect(\n    size(user),\n  ).toEqual(2)'],
  ['x.test.ts', script, 'toEqual(2)', 'toStrictEqual(3)'],
  ['x.test.ts', script, `${NAME}\n  ${SIZE}`, "expect(user).toMatchObject({ name: 'Ada', size: 2 });"],
  ['x.test.ts', script, SIZE, 'expectSize(user, 2);'],
  [
    'x.test.ts',
    script,
    SIZE,
    "});\ntest.each(rows)('sizes', ({ row, count }) => {\n  expect(size(row)).toEqual(count);",
  ],
  ['x.test.ts', script, SIZE, `});\nafterEach(() => {\n  ${SIZE}`],
  ['x.test.ts', script.replace(SIZE, SIZE + SIZE), SIZE, ''],
  ['x.test.ts', script.replace('toEqual(2)', 'toBe(true)'), 'toBe(true)', 'toBeTruthy()'],
  ['x.test.ts', script, SIZE, `${SIZE}\n  expect(size(user)).toBeDefined();`],
  ['x_test.go', go, 'if size(u) != 2 { t.Fatalf("size %d", size(u)) }', 'require.Equal(t, 2, size(u))'],
  ['x.rs', rust, '_eq!(size(u), Some(2))', '!(size(u) == Some(2))'],
  ['test_x.py', python, 'self.assertEqual(\n        u.name, "Ada"\n    )', 'assert u.name == "Ada"'],
  ['vitest.config.ts', vitest, floor, 'thresholds: { lines: MIN.lines'],
];

let said: string[][];
beforeAll(async () => {
  // An assertion would count as moved to another case, so each has names of its own.
  const apart = [...WEAKER, ...REFACTORED].map(([file, text, from, to], index): Edit =>
    [file, text, from, to].map((part) => part.replaceAll(/\b(size|name|Name)\b/g, `$&_${index}`)),
  );
  said = (await guardEach(apart)).map((lines) => lines.map((line) => line.replaceAll(/_\d+/g, '')));
});

test.for(WEAKER.map(([file, , from, to, expected], index) => ({ file, from, to, expected, index })))(
  '$file: $from to $to: $expected',
  ({ expected, index }) => {
    expect(said[index]).toEqual([expect.stringContaining(expected)]);
  },
);

test.for(REFACTORED.map(([file, , , to], index) => ({ file, to, index })))(
  '$file: $to is no weakening',
  ({ index }) => {
    expect(said[WEAKER.length + index]).toEqual([]);
  },
);
