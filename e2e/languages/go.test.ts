import fs from 'node:fs';

import { expect, test, type TestContext } from 'vitest';

import type { Files } from '../../test/support/project.ts';
import { languageTools } from '../support/languages.ts';
import { miseTools } from '../support/mise.ts';
import { mustRun } from '../support/provision.ts';
import { append, committed, expectGreen, expectRed, findingsOf } from './support.ts';

const goMod = (name: string) => `module example.com/${name}\n\ngo 1.23\n`;
const passing = (name: string) => `package ${name}\n\nimport "testing"\n\nfunc TestOne(*testing.T) {}\n`;

/** `app` imports `base`, with no `require` line, and `solo` stands alone. */
const WORKSPACE = {
  'go.work': 'go 1.23\n\nuse (\n\t./app\n\t./base // the library\n\t"./solo"\n)\n',
  'app/go.mod': goMod('app'),
  'app/main.go': 'package main\n\nimport "example.com/base"\n\nfunc main() { println(base.One()) }\n',
  'base/go.mod': goMod('base'),
  'base/base.go': 'package base\n\nfunc One() int { return 1 }\n',
  'solo/go.mod': goMod('solo'),
  'solo/solo.go': 'package solo\n',
};
const MODULE = { 'go.mod': goMod('one'), 'main.go': 'package main\n\nfunc main() {}\n' };

/** Sixty findings of one rule, two on each line. */
const SIXTY = `package solo\n\nfunc Many(a bool) {\n${'\tprintln(a == true, a == true)\n'.repeat(30)}}\n`;

async function goProject(t: TestContext, files: Files) {
  return committed(files, (await languageTools(t, 'go')).onPath);
}

test('a workspace with no config is detected, and a fault in its last member is found', async (t) => {
  const place = await goProject(t, {
    ...WORKSPACE,
    'solo/solo_test.go': passing('solo'),
    'solo/testdata/bad.go': 'not go',
  });
  expectGreen(await place.cli(['--strict']));
  expect(['types', 'format', 'test'].map((name) => place.check(name))).toMatchObject([
    { adapter: 'go-build', detected_by: 'go.work', pin_source: 'path' },
    { adapter: 'gofmt' },
    { adapter: 'go-test' },
  ]);
  expect(place.git('status', '--porcelain')).toBe('');

  append(place, 'solo/solo.go', `\n${'var _ int = "text"\n'.repeat(12)}`);
  expectRed(await place.cli(), 'solo/solo.go:3 compile');
  expect(findingsOf(place, 'types')).toHaveLength(12);
  expect(findingsOf(place, 'test')).toContainEqual(expect.objectContaining({ file: 'solo/solo.go', line: 3 }));
});

test('go test names a failed subtest and a panic, and fails when it ran nothing', async (t) => {
  const failing = `package main\n\nimport "testing"\n\nfunc TestA(t *testing.T) {\n\tt.Run("sub", func(t *testing.T) { t.Error("wrong") })\n}\n\nfunc TestB(*testing.T) { panic("boom") }\n`;
  const place = await goProject(t, {
    ...MODULE,
    'main_test.go': failing,
    'checkride.config.json': { checks: { test: 'go-test' } },
  });
  expectRed(await place.cli(['--only', 'test']));
  expect(findingsOf(place, 'test')).toMatchObject([
    { file: 'main_test.go', line: 6, message: 'TestA/sub: wrong' },
    { file: 'main_test.go', line: 9, message: expect.stringContaining('TestB: panic: boom') },
  ]);
  expectRed(await place.remove('main_test.go').cli(['--only', 'test']));
  expect(place.check('test').reason).toContain('ran no tests');
});

const LINTERS: [string, string, Files, string][] = [
  ['golangci-lint', '2.12.2', { '.golangci.yml': 'version: "2"\n' }, '1.26.3'],
  // It cannot read packages of a Go that is newer than itself.
  ['golangci-lint', '1.64.8', { '.golangci.yml': 'run:\n  tests: true\n' }, '1.23.12'],
  ['staticcheck', '2026.1', { 'staticcheck.conf': '' }, '1.26.3'],
  ['staticcheck', '2025.1.1', { 'staticcheck.conf': '' }, '1.23.12'],
];

test.for(LINTERS)(
  '%s %s reports sixty findings of one rule, and a baseline holds just those',
  async ([tool, version, config, go], t) => {
    const place = committed({ ...WORKSPACE, ...config }, (await miseTools(t, { go, [tool]: version })).onPath);
    const lint = () => place.cli(['--only', 'lint']);
    expectGreen(await lint());
    expect(place.check('lint').adapter).toBe(tool);

    expectRed(await place.write({ 'solo/many.go': SIXTY }).cli(['--only', 'lint']));
    const findings = findingsOf(place, 'lint');
    expect(findings).toHaveLength(60);
    expect(findings[0]).toMatchObject({ file: 'solo/many.go', line: 4 });

    expectGreen(await place.cli(['baseline', '--only', 'lint']));
    expectGreen(await lint());
    const broken = append(place, 'solo/solo.go', 'var _ int = "text"\n');
    expectRed(await lint());
    expect(place.check('lint').reason).toMatch(/does not compile|could not load/);
    expect(findingsOf(place, 'lint').map(({ file, line }) => `${file}:${line}`)).toContain(broken());
  },
);

test('findings name this checkout, after another with the same code was linted', async (t) => {
  const files = { ...MODULE, '.golangci.yml': 'version: "2"\n', 'spare.go': 'package main\n\nfunc spare() {}\n' };
  expectRed(await (await goProject(t, files)).cli(['--only', 'lint']), 'spare.go:3 unused');
  expectRed(await (await goProject(t, files)).cli(['--only', 'lint']), 'spare.go:3 unused');
});

test('golangci-lint writes none of the reports that its config names', async (t) => {
  const config = 'version: "2"\noutput:\n  formats:\n    html:\n      path: lint.html\n';
  const place = await goProject(t, { ...MODULE, '.golangci.yml': config });
  expectGreen(await place.cli(['--only', 'lint']));
  expect(place.git('status', '--porcelain')).toBe('');
});

test('fix formats and applies lint fixes in every member', async (t) => {
  const untidy = 'package solo\n\nfunc  Is(a bool) bool { return a == true }\n';
  const place = await goProject(t, { ...WORKSPACE, '.golangci.yml': 'version: "2"\n', 'solo/solo.go': untidy });
  expectGreen(await place.cli(['fix']));
  expect(place.read('solo/solo.go')).toBe('package solo\n\nfunc Is(a bool) bool { return a }\n');
});

test('gofmt judges only what changed, keeps old findings, and fails a file that does not parse', async (t) => {
  const place = await goProject(t, { ...MODULE, 'old file.go': 'package main\n\nvar  old = 1\n' });
  const format = (...flags: string[]) => place.cli(['--only', 'format', ...flags]);
  expectRed(await format());
  place.write({ 'new.go': 'package main\r\n' });
  expectRed(await format(), 'new.go:1 gofmt');
  expect(findingsOf(place, 'format')).toMatchObject([{ file: 'new.go' }, { file: 'old file.go', line: 3 }]);
  expectGreen(
    await place.write({ 'new.go': 'package main\n' }).cli(['--only', 'format', '--changed', '--base', 'HEAD']),
  );

  expectGreen(await place.cli(['baseline', '--only', 'format']));
  const added = append(place, 'old file.go', '\nfunc f() {}\n\nvar  fresh = 2\n');
  expect((await format()).stderr).toContain(added(3));
  expectRed(await place.write({ 'new.go': 'package main\nfunc {\n' }).cli(['--only', 'format']), 'new.go:2 compile');
});

test('--changed runs the changed members and those that import them', async (t) => {
  const place = await goProject(t, { ...WORKSPACE, 'app/main_test.go': passing('main') });
  const packagesOf = async (slot: string) => {
    await place.cli(['--only', slot, '--changed', '--base', 'HEAD', '--no-cache']);
    return place.check(slot).argv?.filter((arg: string) => arg.endsWith('...'));
  };
  append(place, 'solo/solo.go', '// More.\n');
  expect(await packagesOf('types')).toEqual(['./solo/...']);
  expect(await packagesOf('test')).toHaveLength(3);

  place.commit().write({ 'base/base.go': 'package base\n\nfunc Two() int { return 2 }\n' });
  expect(await packagesOf('test')).toEqual(['./app/...', './base/...']);
  expectRed(await place.cli(['--only', 'types', '--changed', '--base', 'HEAD']), 'app/main.go:5 compile');

  append(place.commit(), 'solo/go.mod', '// More.\n');
  expect(await packagesOf('types')).toHaveLength(3);
});

test('the cache passes over Markdown, and sees ignored sources, embedded files and settings', async (t) => {
  const embedding =
    'package main\n\nimport _ "embed"\n\n//go:embed built.md\nvar page string\n\nfunc main() { generated() }\n';
  const generated = { 'gen.go': 'package main\n\nfunc generated() {}\n', 'built.md': 'One.\n' };
  const place = await goProject(t, {
    ...MODULE,
    ...generated,
    'main.go': embedding,
    '.gitignore': '.check\ngen.go\nbuilt.md\n',
    'README.md': '# One\n',
  });
  const types = (env = {}) => place.cli(['--only', 'types'], { env });
  expectGreen(await types());
  place.write({ 'README.md': '\0 not text', 'built.md': '\0 not text' });
  expectGreen(await types());
  expect(place.check('types').cached).toBe(true);
  expectGreen(await place.cli(['--only', 'types', '--no-cache']));

  expectRed(await types({ GOFLAGS: '-mod=nonsense' }));
  expectRed(await place.remove('built.md').cli(['--only', 'types']), 'main.go:5 compile');
  expectRed(
    await place.write({ ...generated, 'gen.go': 'package main\n' }).cli(['--only', 'types']),
    'main.go:8 compile',
  );
});

test('a module that is replaced from outside the project is never cached', async (t) => {
  const manifest = `${goMod('app')}require example.com/base v0.0.0\nreplace example.com/base => ../base\n`;
  const place = await goProject(t, {
    'go.mod': manifest,
    'main.go': WORKSPACE['app/main.go'],
    '../base/go.mod': goMod('base'),
    '../base/base.go': WORKSPACE['base/base.go'],
  });
  expectGreen(await place.cli(['--only', 'types']));
  expectRed(await place.write({ '../base/base.go': 'package base\n' }).cli(['--only', 'types']), 'main.go:5 compile');
});

test('a tool directive pins the tool, and a check never downloads it', async (t) => {
  const place = await goProject(t, {
    ...MODULE,
    'go.mod': 'module example.com/one\n\ngo 1.26.0\n',
    'spare.go': 'package main\n\nfunc spare() {}\n',
  });
  await mustRun(place, ['go', 'get', '-tool', 'golang.org/x/tools/cmd/deadcode@v0.50.0']);
  expectRed(await place.cli(['--only', 'dead']), 'spare.go:3 unreachable');
  expect(place.check('dead')).toMatchObject({
    pin_source: 'go-mod-tool',
    tool_version: '0.50.0',
    detected_by: 'go.mod',
  });

  const env = { GOMODCACHE: place.path('../modules') };
  const missing = await place.cli(['--only', 'dead'], { env });
  expectRed(missing);
  expect(missing.stderr).toMatch(/go\.mod pins golang\.org\/x\/tools\/cmd\/deadcode[^]*go mod download/);
  place.write({ 'spare.go': 'package main\n\nimport _ "golang.org/x/tools/txtar"\n' });
  expect((await place.cli(['--only', 'types'], { env })).stderr).toContain('Run: go mod download');
  expect(fs.existsSync(`${env.GOMODCACHE}/golang.org`)).toBe(false);
});

test('go vet runs only when it is named, and a baseline holds its findings but no compile error', async (t) => {
  const place = await goProject(t, WORKSPACE);
  const lint = () => place.cli(['--only', 'lint']);
  expect(JSON.stringify(await place.cli(['--list']))).not.toContain('go-vet');
  place.write({ 'checkride.config.json': { checks: { lint: 'go-vet' } } });
  expectGreen(await lint());

  append(place, 'solo/solo.go', 'func Old(a int) { a = a }\n');
  expectRed(await lint(), 'solo/solo.go:2 assign');
  expectGreen(await place.cli(['baseline', '--only', 'lint']));
  expectGreen(await lint());

  append(place, 'base/base.go', 'var _ int = "text"\n');
  expectRed(await lint());
  expect(place.check('lint').reason).toContain('could not load');
});
