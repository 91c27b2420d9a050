import { expect, test } from 'vitest';

import { branched, CONFIG } from '../support/prosecheck.ts';

const reviewed = (config: object = {}) =>
  branched({
    'checkride.config.json': { checks: { review: { use: 'prosecheck', onRequest: true }, unclaimed: false } },
    '.gitignore': '.check/\n',
    'RULES.md': '# Ids\n',
    [CONFIG]: config,
  }).write({ 'a.ts': 'x\n' });

const comments = [{ message: 'Pass the id.', file: 'a.ts', line: 1 }];

test('it runs only on request, with the variables that Claude Code signs in by', async () => {
  const made = reviewed();
  expect([(await made.cli()).exitCode, made.takeCalls()]).toEqual([0, []]);
  const env = { CLAUDE_CODE_OAUTH_TOKEN: 'dummy', CLAUDE_CONFIG_DIR: made.bin.dir, ANTHROPIC_API_KEY: 'dummy' };
  expect((await made.cli(['--only', 'review'], { env })).exitCode).toBe(0);
  expect(made.takeCalls()).toMatchObject([{ env }]);
});

test.for([
  ['fail', {}, 1],
  ['warn', { warnAsError: true }, 1],
  ['warn', {}, 0],
] as const)('a %s under %j exits %i, and its comments are findings', async ([status, config, exitCode]) => {
  const made = reviewed(config).script({ answers: { ids: { status, comments } } });
  const result = await made.cli(['--only', 'review']);
  expect(result).toMatchObject({
    exitCode,
    stderr: expect.stringMatching(exitCode ? /a\.ts:1 +rules-md--ids +Pass the id\./ : /1 warning/),
  });
});

test('a rule without a verdict, or a run that cannot start, fails the check and says why', async () => {
  const made = reviewed();
  made.bin.remove('claude');
  expect(await made.cli(['--only', 'review'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('Claude Code is missing'),
  });
  made.write({ [CONFIG]: { baseBranch: 'trunk' } });
  expect(await made.cli(['--only', 'review'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('Cannot find the base "trunk"'),
  });
});

test("a reviewer's run takes its base, and writes nothing in the repository", async () => {
  const made = reviewed({ baseBranch: 'trunk', lastRun: { write: true } });
  const { exitCode } = await made.cli(['--only', 'review', '--base', 'main', '--out', made.bin.path('out')]);
  expect([exitCode, made.takeCalls().length]).toEqual([0, 1]);
  expect([made.git('status', '--short', '--ignored'), made.has('.git/prosecheck')]).toEqual(['?? a.ts\n', false]);
});
