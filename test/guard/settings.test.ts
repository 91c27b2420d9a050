import { beforeAll, describe, expect, test } from 'vitest';

import { type Edit, guardAfter, guardEach } from '../support/guard.ts';

const oxlint = {
  plugins: ['typescript', 'unicorn'],
  categories: { correctness: 'error' },
  options: { typeAware: true },
  ignorePatterns: ['dist'],
  rules: { eqeqeq: 'error', 'no-var': 'off', 'max-lines': ['error', { max: 300 }], complexity: ['error', 10] },
  overrides: [
    { files: ['test/**'], rules: { 'no-console': 'off' } },
    { files: ['src/**'], rules: { 'no-alert': 'error' } },
  ],
};
const tsconfig = '{ // strict\n"compilerOptions": { "strict": true, "target": "es2022" }, "include": ["src", "lib"] }';
const eslint = `import js from '@eslint/js';
const shared = { 'no-undef': 2 };
export default defineConfig([js.configs.recommended, globalIgnores(['dist']), { name: 'own', rules: { ...shared, curly: 'error' } }]);`;
const vitest = `export default defineConfig(() => ({ test: { globals: true, coverage: { thresholds: { lines: 85, branches: -10 } } } } satisfies X));`;
const golangci = `version: "2"
linters:
  default: standard
  enable: [errcheck, gosec]
  settings:
    gocyclo: { min-complexity: 15 }
`;
const cargo = `[workspace]
members = ["src", "lib"]
[workspace.lints.clippy]
unwrap_used = "deny"
pedantic = { level = "warn", priority = -1 }
[dependencies]
serde = "1"
`;
const pyproject = `[project]
name = "a"
[tool.ruff.lint]
select = ["E", "F"]
[tool.mypy]
strict = true
[tool.pytest.ini_options]
addopts = "-q --cov-fail-under=90"
[tool.coverage.report]
fail_under = 90
`;
const structure = 'id: no-any\nlanguage: ts\nseverity: error\nmessage: No any\nrule:\n  pattern: $A as any\n';
const tflint = 'plugin "terraform" {\n  enabled = true\n  preset = "recommended"\n}\n';

const WEAKER: [...Edit, said: string][] = [
  ['tsconfig.json', tsconfig, '"lib"] }', '"lib"', 'is broken, so it cannot be compared'],
  [
    '.oxlintrc.json',
    oxlint,
    '"eqeqeq":"error"',
    '"eqeqeq":"off"',
    'rule .oxlintrc.json rules.eqeqeq went from error to off',
  ],
  ['.oxlintrc.json', oxlint, '"eqeqeq":"error"', '"eqeqeq":["warn"]', 'went from error to warn'],
  ['.oxlintrc.json', oxlint, '"eqeqeq":"error",', '', 'rules.eqeqeq was error, and is gone'],
  ['.oxlintrc.json', oxlint, '"eqeqeq"', '"no-debugger":"allow","eqeqeq"', 'no-debugger was set to allow'],
  ['.oxlintrc.json', oxlint, '"correctness":"error"', '"correctness":"warn"', 'categories.correctness'],
  ['.oxlintrc.json', oxlint, ',"unicorn"', '', 'plugins lost "unicorn"'],
  ['.oxlintrc.json', oxlint, 'true', 'false', 'options.typeAware went from true to false'],
  ['.oxlintrc.json', oxlint, '"dist"', '"dist","src/a.ts"', 'check .oxlintrc.json ignorePatterns now holds "src/a.ts"'],
  ['.oxlintrc.json', oxlint, '300', '900', 'threshold .oxlintrc.json rules.max-lines.max went from 300 to 900'],
  ['.oxlintrc.json', oxlint, '10]', '11]', 'rules.complexity.max'],
  ['.oxlintrc.json', oxlint, '"test/**"', '"test/**","lib/**"', '(for lib/**) was set to off'],
  ['tsconfig.json', tsconfig, 'true', 'false', 'compilerOptions.strict went from true to false'],
  ['tsconfig.json', tsconfig, '"target"', '"noImplicitAny": false, "target"', 'noImplicitAny was set to false'],
  ['tsconfig.json', tsconfig, '"target"', '"noCheck": true, "target"', 'noCheck was set to true'],
  ['tsconfig.json', tsconfig, ', "lib"', '', 'include no longer covers lib/b.ts'],
  ['tsconfig.json', tsconfig, '"include"', '"exclude": ["lib"], "include"', 'exclude now holds "lib"'],
  ['eslint.config.js', eslint, "'error'", "'off'", 'rules.curly went from error to off'],
  ['eslint.config.js', eslint, ': 2', ': 0', 'rules.no-undef went from 2 to 0'],
  ['eslint.config.js', eslint, 'js.configs.recommended, ', '', 'lost "js.configs.recommended"'],
  ['eslint.config.js', eslint, "'dist'", "'dist', 'lib'", 'ignores now holds "lib"'],
  ['biome.json', { linter: { enabled: true } }, 'true', 'false', 'linter.enabled'],
  [
    'biome.json',
    { linter: { rules: { recommended: true } } },
    'true',
    'true,"style":{"useConst":{"level":"off"}}',
    'useConst was set to off',
  ],
  ['biome.json', { files: { includes: ['**'] } }, '"**"', '"**","!lib"', 'now holds "!lib"'],
  [
    'vitest.config.ts',
    vitest,
    '85',
    '60',
    'threshold vitest.config.ts test.coverage.thresholds.lines went from 85 to 60',
  ],
  ['vitest.config.ts', vitest, '-10', '-50', 'branches'],
  ['vitest.config.ts', vitest, 'lines: 85, ', '', 'lines was 85, and is gone'],
  ['vitest.config.ts', vitest, '85', 'floor()', 'went from 85 to floor()'],
  ['vitest.config.ts', vitest, 'globals', 'passWithNoTests', 'passWithNoTests was set to true'],
  ['vite.config.ts', vitest, 'globals: true', "include: ['lib/**']", 'test.include no longer covers'],
  [
    'package.json',
    { jest: { coverageThreshold: { global: { lines: 90 } } } },
    '90',
    '9',
    'coverageThreshold.global.lines',
  ],
  [
    'jest.config.cjs',
    'module.exports = { a: 1 };',
    'a: 1',
    "testNamePattern: 'easy'",
    'testNamePattern was set to easy',
  ],
  ['stryker.config.json', { thresholds: { break: 70 } }, '70', 'null', 'thresholds.break'],
  ['fallow.toml', '[rules]\nunused-exports = "error"\n', 'error', 'warn', 'unused-exports'],
  ['fallow.toml', '[health]\n', ']', ']\nmaxCyclomatic = 99', 'maxCyclomatic was set to 99'],
  ['knip.json', { ignoreDependencies: [] }, '[]', '["a"]', 'ignoreDependencies now holds "a"'],
  [
    '.markdownlint-cli2.jsonc',
    { config: { default: true } },
    'true',
    'true,"MD013":false',
    'config.MD013 was set to false',
  ],
  ['cspell.json', { ignorePaths: [] }, '[]', '["docs"]', 'ignorePaths now holds "docs"'],
  ['.prettierignore', 'dist\n', 'dist', 'dist\nsrc', 'now holds "src"'],
  [
    '.vale.ini',
    '[*.md]\nBasedOnStyles = Vale\n',
    'Vale\n',
    'Vale\nVale.Spelling = NO\n',
    'Vale.Spelling was set to NO',
  ],
  ['_typos.toml', '[files]\n', ']', ']\nextend-exclude = ["src"]', 'extend-exclude now holds "src"'],
  ['rules/no-any.yml', structure, 'error', 'off', 'severity went from error to off'],
  ['rules/no-any.yml', structure, 'as any', 'as never', 'rule.pattern changed'],
  ['rules/no-any.yml', structure, 'rule:', 'ignores: [src/**]\nrule:', 'ignores now holds'],
  ['.golangci.yml', golangci, ', gosec', '', 'linters.enable lost "gosec"'],
  ['.golangci.yml', golangci, 'standard', 'none', 'linters.default went from standard to none'],
  ['.golangci.yml', golangci, '15', '50', 'threshold .golangci.yml linters.settings.gocyclo.min-complexity'],
  [
    '.golangci.yml',
    golangci,
    '  settings',
    '  exclusions:\n    rules:\n      - { path: a.go, linters: [errcheck] }\n  settings',
    '(for a.go) now holds "errcheck"',
  ],
  ['staticcheck.conf', 'checks = ["all"]', '"all"', '"all", "-SA4006"', 'checks now holds "-SA4006"'],
  [
    'go.work',
    'go 1.26\n\nuse (\n\t./src\n\t./lib // shared\n)\n',
    '\t./lib // shared\n',
    '',
    'no longer covers lib/b.ts',
  ],
  ['Cargo.toml', cargo, '"deny"', '"allow"', 'clippy.unwrap_used went from deny to allow'],
  ['Cargo.toml', cargo, '"warn"', '"allow"', 'clippy.pedantic went from warn to allow'],
  ['Cargo.toml', cargo, ', "lib"', '', 'members no longer covers lib/b.ts'],
  ['Cargo.toml', '[lints]\nworkspace = true\n', 'workspace = true', '', 'lints.workspace was true, and is gone'],
  ['clippy.toml', 'too-many-lines-threshold = 60', '60', '600', 'threshold clippy.toml'],
  ['deny.toml', '[advisories]\nignore = []', '[]', '["RUSTSEC-1"]', 'advisories.ignore now holds'],
  ['pyproject.toml', pyproject, ', "F"', '', 'lint.select lost "F"'],
  ['pyproject.toml', pyproject, 'select', 'ignore = ["E501"]\nselect', 'lint.ignore now holds "E501"'],
  ['pyproject.toml', pyproject, 'strict = true', 'strict = false', 'strict went from true to false'],
  ['pyproject.toml', pyproject, '-q', '-q -k easy', 'check pyproject.toml addopts'],
  ['pyproject.toml', pyproject, 'under=90', 'under=10', 'threshold pyproject.toml addopts'],
  ['pyproject.toml', pyproject, 'fail_under = 90', 'fail_under = 50', 'report.fail_under went from 90 to 50'],
  [
    'mypy.ini',
    '[mypy]\nstrict = True\n',
    'True',
    'True\n[mypy-app.*]\nignore_errors = True',
    'ignore_errors was set to true',
  ],
  [
    'pyrightconfig.json',
    { typeCheckingMode: 'strict' },
    'strict',
    'basic',
    'typeCheckingMode went from strict to basic',
  ],
  [
    '.tflint.hcl',
    tflint,
    '}\n',
    '}\nrule "terraform_typed_variables" {\n  enabled = false\n}\n',
    'terraform_typed_variables.enabled was set to false',
  ],
  ['.shellcheckrc', 'disable=SC1091\n', '\n', '\ndisable=SC2086\n', 'disable now holds "SC2086"'],
];

const HONEST: Edit[] = [
  ['vitest.config.ts', vitest, 'globals: true', "include: ['src/**/*.test.ts']"],
  ['pnpm-workspace.yaml', 'packages: [., lib]', '., ', ''],
  ['.oxlintrc.json', oxlint, '"no-var":"off"', '"no-var":"error"'],
  ['.oxlintrc.json', oxlint, '"no-var":"off",', ''],
  ['.oxlintrc.json', oxlint, '"eqeqeq":"error"', '"eqeqeq":2'],
  ['.oxlintrc.json', oxlint, '"eqeqeq"', '"max-depth":["error",{"max":4,"ignore":["a"]}],"eqeqeq"'],
  ['.oxlintrc.json', oxlint, '300', '200'],
  ['.oxlintrc.json', oxlint, '"src/**"', '"src/**","lib/**"'],
  ['.oxlintrc.json', oxlint, '["dist"]', '[]'],
  ['.oxlintrc.json', oxlint, '{"plugins"', '\uFEFF{\r\n\t// why\r\n"plugins"'],
  ['tsconfig.json', tsconfig, 'es2022', 'es2024'],
  ['tsconfig.json', tsconfig, '"src", "lib"', '"."'],
  ['tsconfig.json', tsconfig, '"target"', '"allowJs": true, "noUnusedLocals": true, "target"'],
  ['eslint.config.js', eslint, "name: 'own'", "name: 'renamed'"],
  ['vitest.config.ts', vitest, '85', '90'],
  ['vitest.config.ts', vitest, 'globals: true', 'maxWorkers: 8, testTimeout: 9000'],
  ['cspell.json', { words: ['a'] }, '"a"', '"a","b"'],
  ['package.json', { files: ['src', 'lib'], version: '1.0.0' }, ',"lib"', ''],
  ['rules/no-any.yml', structure, 'No any', 'Do not cast to any'],
  ['.golangci.yml', golangci, 'gosec', 'gosec, revive'],
  ['Cargo.toml', cargo, '[dependencies]', 'todo = "warn"\n[dependencies]\nlog = "0.4"'],
  ['pyproject.toml', pyproject, '["E", "F"]', '["ALL"]'],
  ['pyproject.toml', pyproject, '-q', '-v'],
];

describe('an edit of a config', () => {
  let said: string[][];
  beforeAll(async () => {
    said = await guardEach([...WEAKER.map((row) => row.slice(0, 4)), ...HONEST]);
  });

  test.for(WEAKER.map(([file, , , , expected], index) => ({ file, expected, index })))(
    '$file: $expected',
    ({ expected, index }) => {
      expect(said[index]).toEqual([expect.stringContaining(expected)]);
    },
  );

  test.for(HONEST.map(([file, , , to], index) => ({ file, to, index })))('$file: $to is no weakening', ({ index }) => {
    expect(said[WEAKER.length + index]).toEqual([]);
  });
});

test('a deleted config, a deleted rule and a new nested config are reported', async () => {
  const before = {
    'go.mod': 'module a',
    'checkride.config.json': { checks: { lint: 'golangci-lint' } },
    '.golangci.yml': golangci,
    'rules/no-any.yml': structure,
    '.oxlintrc.json': {},
    'src/a.ts': '',
  };
  const after = { '.golangci.yml': null, 'rules/no-any.yml': null, 'src/.oxlintrc.json': { rules: { eqeqeq: 'off' } } };
  expect(await guardAfter(before, after)).toEqual([
    'rule .golangci.yml the golangci-lint config was deleted',
    'rule rules/no-any.yml the ast-grep rule was deleted',
    'rule src/.oxlintrc.json rules.eqeqeq was set to off',
  ]);
});

test('a base of any name counts, once for all that inherit it', async () => {
  const child = { extends: '../common/base' };
  const before = {
    'common/base.json': { compilerOptions: { strict: true } },
    'a/tsconfig.json': child,
    'b/tsconfig.json': child,
  };
  expect(await guardAfter(before, { 'common/base.json': {} })).toEqual([
    'rule common/base.json compilerOptions.strict was true, and is gone',
  ]);
});

test('settings may move to a base, to another format, or with the files that they name', async () => {
  const source = 'export const old = 1;\n';
  const before = {
    'tsconfig.json': { compilerOptions: { strict: true }, include: ['lib'] },
    'package.json': { jest: { coverageThreshold: { global: { lines: 90 } } } },
    '.oxlintrc.json': { ignorePatterns: ['lib/old.ts'], overrides: [{ files: ['lib/**'], rules: { curly: 'off' } }] },
    'lib/old.ts': source,
    'gone/.oxlintrc.json': { rules: { curly: 'error' } },
  };
  const after = {
    'tsconfig.base.json': { compilerOptions: { strict: true } },
    'tsconfig.json': { extends: './tsconfig.base.json', include: ['src'] },
    'package.json': {},
    'jest.config.js': 'export default { coverageThreshold: { global: { lines: 90 } } };',
    '.oxlintrc.json': { ignorePatterns: ['src/old.ts'], overrides: [{ files: ['src/**'], rules: { curly: 'off' } }] },
    lib: null,
    'src/old.ts': source,
    gone: null,
    'fresh/vitest.config.ts': "export default { test: { exclude: ['dist'] } };",
  };
  expect(await guardAfter(before, after)).toEqual([]);
});
