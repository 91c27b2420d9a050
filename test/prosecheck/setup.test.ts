import fs from 'node:fs';

import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';

import { PROSECHECK } from '../../src/cli/prosecheck.ts';
import { CONFIG, type Repo, repo } from '../support/prosecheck.ts';

async function settingsOf(made: Repo, ...flags: string[]) {
  const { stdout } = await made.prosecheck(['config', 'list', '--json', ...flags]);
  return Object.fromEntries(JSON.parse(stdout).map(({ key, value }) => [key, value]));
}

test.for(Object.keys(PROSECHECK.commands))('%s --help has an example', async (name) => {
  expect((await repo().prosecheck([...name.split(' '), '--help'])).stdout).toMatch(/Example:\n.*prosecheck/);
});

describe('config', () => {
  test('layers the file, its environment and the local file over the defaults', async () => {
    const made = repo({
      [CONFIG]:
        '\uFEFF{ // ours\r\n"timeout": 1, "lastRun": {"read": true}, "environments": {"ci": {"timeout": 2, "warnAsError": true}},}',
      '.prosecheck/config.local.json': { lastRun: { write: true }, warnAsError: false },
    });
    expect(await settingsOf(made)).toMatchObject({
      baseBranch: 'main',
      timeout: 1,
      'lastRun.read': true,
      'lastRun.write': true,
      'claudeCode.maxTurns': 50,
    });
    expect(await settingsOf(made, '--env', 'ci')).toMatchObject({ timeout: 2, warnAsError: false });
  });

  test('an unknown key is exit 2, with a suggestion', async () => {
    const { exitCode, stderr } = await repo({ [CONFIG]: { environments: { ci: { timeOut: 1 } } } }).lint();
    expect([exitCode, stderr]).toEqual([
      2,
      `prosecheck: ${CONFIG}: unknown key "environments.ci.timeOut". Did you mean "timeout"?\n`,
    ]);
  });

  test('set reads each value by its type, and keeps the other bytes', async () => {
    const made = repo({ [CONFIG]: '{\r\n\t// why\r\n\t"timeout": 1\r\n}' });
    await made.prosecheck(['config', 'set', 'timeout', '60']);
    expect(made.read(CONFIG)).toBe('{\r\n\t// why\r\n\t"timeout": 60\r\n}');
    await made.prosecheck(['config', 'set', 'baseBranch', '2024']);
    await made.prosecheck(['config', 'set', 'globalIgnore', 'a/, *.b']);
    await made.prosecheck(['config', 'set', 'environments.nightly.lastRun.read', 'true', '--local']);
    expect(await settingsOf(made, '--env', 'nightly')).toMatchObject({
      baseBranch: '2024',
      globalIgnore: ['a/', '*.b'],
      'lastRun.read': true,
    });
    expect(made.read('.prosecheck/.gitignore')).toBe('config.local.json\n');
  });

  test.for([
    [['timeout', 'soon'], '"timeout" must be a number'],
    [['timout', '1'], 'Did you mean "timeout"?'],
    [['claudeCode.claudeToRuleShape', 'all'], 'must be "one-to-many-teams"'],
    [['timeout'], 'Give one key and one value'],
    [['timeout', '1', '2'], 'Give one key and one value'],
  ] as const)('set %j writes nothing', async ([words, message]) => {
    const made = repo();
    expect(await made.prosecheck(['config', 'set', ...words])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(message),
    });
    expect(made.has('.prosecheck')).toBe(false);
  });
});

describe('init', () => {
  const ALL = ['init', '--rules', '--github-actions', '--github-actions-incremental', '--github-actions-hash-check'];

  test('writes a config for this branch and starter rules, and keeps what is there', async () => {
    const made = repo({ 'src/a': '' }).commit();
    made.git('branch', '--move', 'trunk');
    await made.prosecheck(['init', '--rules', '--dry-run']);
    expect(made.git('status', '--short')).toBe('');
    await made.prosecheck(['init', '--rules'], { cwd: 'src' });
    expect([made.json(CONFIG), await made.judged()]).toEqual([
      { baseBranch: 'trunk' },
      ['documentation-follows-behavior', 'errors-are-never-swallowed'],
    ]);
    const { stderr } = await made.write({ 'RULES.md': '# Mine\n' }).prosecheck(['init', '--rules']);
    expect([made.read('RULES.md'), stderr]).toEqual(['# Mine\n', expect.stringContaining('Nothing to change')]);
  });

  test('the workflows get one vendored build, and local runs are recorded', async () => {
    const made = repo({ '.gitignore': '*.tgz\n', '.prosecheck/runtime/checkride-0.0.1-old.tgz': 'old' }).commit();
    await made.prosecheck(ALL);
    expect(fs.readdirSync(made.path('.github/workflows'))).toHaveLength(4);
    expect(made.commit().git('ls-files', '*.tgz')).toMatch(
      /^\.prosecheck\/runtime\/checkride-[\d.]+-[\da-f]{12}\.tgz\n$/,
    );
    expect([
      (await settingsOf(made))['lastRun.write'],
      (await settingsOf(made, '--env', 'ci'))['lastRun.write'],
    ]).toEqual([true, false]);
  });

  test("a checkride project's workflow runs the build it already has, in its own directory", async () => {
    const made = repo({ 'app/checkride.config.json': {}, 'app/.checkride/checkride-1.tgz': '' }).commit();
    await made.prosecheck(['init', '--github-actions'], { cwd: 'app' });
    const { steps } = parse(made.read('.github/workflows/prosecheck.yml')).jobs.prosecheck;
    expect([steps[2].run, steps[4]['working-directory']]).toEqual([
      expect.stringContaining('./app/.checkride/checkride-*.tgz'),
      'app',
    ]);
    expect([made.has(`app/${CONFIG}`), made.has('app/.prosecheck/runtime')]).toEqual([true, false]);
  });
});
