import { describe, expect, test } from 'vitest';

import { expectExit } from '../support/exit.ts';
import { repo } from '../support/prosecheck.ts';
import { stored } from '../support/released.ts';

const LAST_RUN = '.prosecheck/last-user-run';
const ON_THE_BRANCH = [LAST_RUN, 'docs/use.md', 'src/load.js'];
const DATE = '2027-01-01T00:00:00Z';

/** The last-run file names its base commit, so this makes that very commit again. */
function judgedBranch() {
  const { files } = stored('prosecheck');
  const made = repo(Object.fromEntries(Object.entries(files).filter(([file]) => !ON_THE_BRANCH.includes(file))));
  Object.assign(made.env, { GIT_AUTHOR_DATE: DATE, GIT_COMMITTER_DATE: DATE });
  expect(files[LAST_RUN]).toContain(made.commit('Start').git('rev-parse', 'HEAD').trim());
  made.git('checkout', '--quiet', '-b', 'work');
  return made.write(files).commit();
}

describe('prosecheck, on the files of 0.1.0,', () => {
  test('reads every setting', async () => {
    const listed = expectExit(await judgedBranch().prosecheck(['config', 'list']), 0);
    expect(listed.split('\n')).toEqual(
      expect.arrayContaining([
        'baseBranch = "main"',
        'lastRun.read = true',
        'lastRun.write = true',
        'timeout = 120',
        'claudeCode.defaultModel = "opus"',
      ]),
    );
  });

  test('passes the hash check until a scope changes', async () => {
    const made = judgedBranch();
    expectExit(await made.lint(['--hash-check']), 0);
    const { exitCode, report } = await made.write({ 'src/load.js': 'changed\n' }).lint(['--hash-check']);
    expect([exitCode, report.results.map(({ status }) => status)]).toEqual([1, ['pass', 'fail']]);
  });

  test('reuses the recorded passes, and judges only a scope that changed', async () => {
    const made = judgedBranch();
    const { exitCode, report } = await made.lint();
    expect([exitCode, report.cached.length, made.takeCalls()]).toEqual([0, 2, []]);
    expect(made.git('status', '--porcelain')).toBe('');
    expect(await made.write({ 'src/load.js': 'changed\n' }).judged()).toEqual(['errors']);
  });
});
