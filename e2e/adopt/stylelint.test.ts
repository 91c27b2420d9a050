import { describe, expect, test } from 'vitest';

import { VERSION } from '../../src/model/build.ts';
import { adopt, adoptedConfig, repoWith } from '../../test/support/adopt.ts';
import { ran } from '../../test/support/checks.ts';
import { expectExit } from '../../test/support/exit.ts';
import { type Edit, guardAfter, guardEach } from '../../test/support/guard.ts';
import type { Files, Project } from '../../test/support/project.ts';
import { npmTools } from '../support/provision.ts';

const VERSIONS = { current: '17.16.0', previous: '16.26.1' };
const CONFIG = '.stylelintrc.json';
const rules = { 'color-hex-length': 'short', 'block-no-empty': true, 'no-duplicate-selectors': true };
const CLEAN = 'a { color: #fff; }\n';
const FIXABLE = '\na { color: #ffffff; }\n';

async function styled(files: Files, scripts = {}, version = VERSIONS.current, others = {}) {
  const devDependencies = { checkride: VERSION, stylelint: version, ...others };
  const all = { '.gitignore': 'node_modules\ndist\n', [CONFIG]: { rules }, 'src/a.css': CLEAN, ...files };
  return repoWith(scripts, all, { devDependencies })
    .link(['stylelint'], await npmTools({ stylelint: version }))
    .commit();
}

async function expectLint(repo: Project, exitCode: number, ...texts: string[]) {
  const said = expectExit(await repo.cli(['--only', 'lint']), exitCode);
  for (const text of texts) expect(said).toContain(text);
  return said;
}

test.each(Object.values(VERSIONS))('stylelint %s passes, fails and fixes, and writes nothing', async (version) => {
  const files = { [CONFIG]: { rules, cache: true }, '.stylelintcache': 'kept', 'dist/built.css': FIXABLE };
  const repo = await styled(files, {}, version);
  await expectLint(repo, 0);
  expect(repo.git('status', '--porcelain', '--', ':!.check')).toBe('');
  await expectLint(repo.write({ 'src/[id].css': FIXABLE }), 1, 'src/[id].css:2:12 color-hex-length');
  expect(repo.read('src/[id].css')).toBe(FIXABLE);
  expectExit(await repo.cli(['fix', '--only', 'lint']), 0);
  expect([repo.read('src/[id].css'), repo.read('dist/built.css')]).toEqual([`\n${CLEAN}`, FIXABLE]);
});

test('a second run is cached, until a style sheet or the config changes', async () => {
  const repo = await styled({});
  await expectLint(repo, 0);
  await expectLint(repo, 0);
  expect(ran(repo)).toEqual(['lint (cached)']);
  await expectLint(repo.write({ 'src/a.css': FIXABLE }), 1, 'color-hex-length');
  await expectLint(
    repo.write({ 'src/a.css': CLEAN, [CONFIG]: { rules: { 'color-no-hex': true } } }),
    1,
    'color-no-hex',
  );
});

test('a custom check that runs it leaves the slot empty', async () => {
  const checks = { styles: { command: 'stylelint', args: ['src/*.css'] } };
  const repo = await styled({ 'checkride.config.json': { checks }, 'vendor/b.css': FIXABLE });
  expectExit(await repo.cli([]), 0);
  expect(ran(repo)).toEqual(['styles']);
});

test('its own suppressions hold until their count is passed', async () => {
  const suppressions = { 'src/a.css': { 'block-no-empty': { count: 1 } } };
  const repo = await styled({ 'src/a.css': 'a {}\n', 'stylelint-suppressions.json': suppressions });
  await expectLint(repo, 0);
  await expectLint(repo.write({ 'src/a.css': 'a {}\nb {}\n' }), 1, 'src/a.css:2:3 block-no-empty');
});

test('a script is adopted with a baseline, which nothing broken can prune', async () => {
  const old = `${FIXABLE}a { top: 0; }\n`;
  const lint = 'stylelint --fix lax --cache -f verbose "src/**/*.css"';
  const repo = await styled({ 'src/a.css': old, 'other.css': FIXABLE }, { lint });
  expect(await adopt(repo, '--baseline')).toContain('lint 2');
  expect(repo.json('checkride.config.json').checks.lint).toEqual({ use: 'stylelint', args: ['src/**/*.css'] });
  expect([repo.read('src/a.css'), repo.has('.stylelintcache')]).toEqual([old, false]);
  await expectLint(repo.write({ 'src/a.css': `\n\n${old}` }), 0);
  expect(await expectLint(repo.write({ 'src/a.css': `${old}b {}\n` }), 1, 'src/a.css:4:3')).not.toContain('duplicate');

  const baseline = repo.read('checkride.baseline.json');
  const broken: [Files, string][] = [
    [{ 'src/a.css': 'a {' }, 'could not parse'],
    [{ [CONFIG]: '{' }, 'no report'],
    [{ [CONFIG]: { rules: { ...rules, 'color-hex-length': 'tiny' } } }, 'options are invalid'],
    [{ [CONFIG]: { rules, ignoreFiles: ['src/**'] } }, 'checked no file'],
    [{ [CONFIG]: { extends: './base.json' }, 'base.json': { rules, fix: true } }, 'sets "fix"'],
  ];
  for (const [files, reason] of broken) {
    repo.write({ 'src/a.css': old, [CONFIG]: { rules }, ...files });
    expect(expectExit(await repo.cli([]), 1)).toContain(reason);
    expect(repo.read('checkride.baseline.json')).toBe(baseline);
  }

  const warning = { 'block-no-empty': [true, { severity: 'warning' }] };
  repo.write({ 'src/a.css': `${old}b {}\n`, [CONFIG]: { rules: { ...rules, ...warning }, maxWarnings: 2 } });
  await expectLint(repo, 1, 'block-no-empty');

  expectExit(await repo.write({ 'src/a.css': FIXABLE, [CONFIG]: { rules } }).cli([]), 0);
  expect(repo.read('checkride.baseline.json')).not.toContain('no-duplicate-selectors');
  await expectLint(repo.write({ 'src/a.css': old }), 1, 'no-duplicate-selectors');
});

describe('beside another linter', () => {
  const beside = { use: 'stylelint', args: ['src/*.css'] };

  test('both run', async () => {
    const files = {
      '.oxlintrc.json': { rules: { 'no-debugger': 'error' } },
      'src/a.css': FIXABLE,
      'b.js': 'debugger;\n',
    };
    const repo = await styled(files, { lint: 'stylelint "src/*.css" && oxlint' }, VERSIONS.current, { oxlint: '*' });
    await adopt(repo.link(['oxlint']));
    const said = expectExit(await repo.cli([]), 1);
    expect(said).toContain('no-debugger');
    expect(said).toContain('color-hex-length');
  });

  test.each([
    ['eslint', { 'eslint.config.js': 'export default [];\n' }],
    ['biome', { 'biome.json': {} }],
  ])('%s keeps the slot, though no script runs it', async (tool, files) => {
    const { checks } = await adoptedConfig(await styled(files, { lint: 'stylelint "src/*.css"' }));
    expect([checks.lint, checks['lint-stylelint']]).toEqual([tool, beside]);
  });
});

describe('guard', () => {
  const config = {
    extends: ['standard', 'order'],
    ignoreFiles: ['made.css'],
    rules: {
      'block-no-empty': true,
      'color-named': null,
      'max-nesting-depth': 2,
      'unit-disallowed-list': ['pt', 'cm'],
      'color-no-hex': [true, { severity: 'warning' }],
    },
  };
  const edit = (from: string, to: string): Edit => [CONFIG, config, from, to];

  test('reports each way to check less', async () => {
    const cases: [Edit, string][] = [
      [edit('empty":true', 'empty":null'), 'rules.block-no-empty was turned off'],
      [edit('"rules":{', '"rules":{"from-preset":[null],'), 'rules.from-preset was turned off'],
      [['.stylelintrc.yml', 'rules:\n  a: true\n', 'true', 'true\n  b: null'], 'rules.b was turned off'],
      [['stylelint.config.js', 'export default { rules: {} };', '{}', '{ b: null }'], 'rules.b was turned off'],
      [['package.json', { stylelint: config }, '"rules":{', '"rules":{"b":null,'], 'rules.b was turned off'],
      [edit('"rules"', '"overrides":[{"files":["a.css"],"rules":{"b":null}}],"rules"'), '(for a.css) was turned off'],
      [edit('empty":true', 'empty":[true,{"severity":"warning"}]'), 'severity was set to warning'],
      [edit('"rules"', '"defaultSeverity":"warning","rules"'), 'defaultSeverity was set to warning'],
      [edit('depth":2', 'depth":10'), 'went from 2 to 10'],
      [edit('"pt",', ''), 'lost "pt"'],
      [edit('"made.css"', '"made.css","src/**"'), 'ignoreFiles now holds "src/**"'],
      [edit(',"order"', ''), 'extends lost "order"'],
      [['.stylelintignore', 'made.css\n', '\n', '\nsrc\n'], 'now holds "src"'],
      [['stylelint-suppressions.json', { 'a.css': { b: { count: 1 } } }, '1', '2'], 'went from 1 to 2'],
      [['a.css', CLEAN, 'a', '/* stylelint-disable */\na'], 'stylelint-disable'],
      [['a.pcss', CLEAN, 'a', 'b { src: url(http://x/y) } /* stylelint-disable */\na'], 'stylelint-disable'],
      [['a.scss', CLEAN, 'a', '// stylelint-disable-next-line color-no-hex -- old\na'], 'color-no-hex'],
    ];
    expect(await guardEach(cases.map(([each]) => each))).toEqual(
      cases.map(([, text]) => [expect.stringContaining(text)]),
    );
  });

  test('reports a rule turned off in a file that the config extends', async () => {
    const before = { [CONFIG]: { extends: './base.json' }, 'base.json': { rules: {} } };
    const lines = await guardAfter(before, { 'base.json': { rules: { 'from-preset': null } } });
    expect(lines).toEqual([expect.stringContaining('rules.from-preset was turned off')]);
  });

  test('is silent on a stricter config', async () => {
    const edits = [
      edit('null', '"never"'),
      edit('"color-named":null,', ''),
      edit('depth":2', 'depth":0'),
      edit('"pt"', '"pt","in"'),
      edit('[true,{"severity":"warning"}]', 'true'),
      edit('"made.css"', ''),
      edit('"order"', '"order","more"'),
      edit('"rules":{', '"ignoreDisables":true,"reportNeedlessDisables":true,"rules":{"selector-max-id":0,'),
    ];
    expect(await guardEach(edits)).toEqual(edits.map(() => []));
  });
});
