import { expect, test } from 'vitest';

import { runProsecheckLint } from '../../src/index.ts';
import { cleanEnv } from '../support/project.ts';
import { branched, CONFIG } from '../support/prosecheck.ts';

const changed = (config: object = {}) => branched({ 'RULES.md': '# A\n', [CONFIG]: config }).write({ 'a.ts': 'x\n' });

test('maxTurns and defaultModel reach the client', async () => {
  const made = changed({ claudeCode: { maxTurns: 7, defaultModel: 'opus' } });
  await made.lint();
  expect(made.takeCalls()).toMatchObject([{ maxTurns: '7', model: 'opus' }]);
});

test('the ci environment applies under CI or --env, and a flag wins over it', async () => {
  const made = changed({ environments: { ci: { warnAsError: true } } }).script({ answers: { a: { status: 'warn' } } });
  const exitCode = async (args: string[], env = {}) => (await made.lint(args, { env })).exitCode;
  expect(await exitCode([])).toBe(0);
  expect(await exitCode([], { CI: 'true' })).toBe(1);
  expect(await exitCode(['--env', 'ci'])).toBe(1);
  expect(await exitCode(['--env', 'ci', '--warn-as-error', '0'])).toBe(0);
});

test("a calculator's path narrows where RULES.md is looked for", async () => {
  const made = changed({ ruleCalculators: [{ name: 'rules-md', options: { path: 'src' } }] });
  expect(await made.write({ 'src/RULES.md': '# B\n' }).judged()).toEqual(['b']);
});

test.for(['RULES.md', 'a.ts', '.prosecheck'])('--output %s is refused before any call', async (file) => {
  const made = changed();
  const { exitCode, stderr } = await made.lint(['--output', file]);
  expect([exitCode, stderr, made.takeCalls()]).toEqual([2, expect.stringContaining('--output names'), []]);
  expect([made.read('RULES.md'), made.read('a.ts')]).toEqual(['# A\n', 'x\n']);
});

test.for([
  ['json', '--ref=absent'],
  ['sarif', '--no-such-flag'],
  ['stylish', '--rules=absent'],
])('a %s report is replaced by the next, and removed by a run with %s', async ([format, flag]) => {
  const made = changed();
  const args = ['lint', '--format', format, '--output', 'report'];
  for (let run = 0; run < 2; run += 1)
    expect([(await made.prosecheck(args)).exitCode, made.has('report')]).toEqual([0, true]);
  expect([(await made.prosecheck([...args, flag])).exitCode, made.has('report')]).toEqual([2, false]);
});

test.for<object>([{ rules: [] }, { mode: 'user' }, { format: 'xml' }])('the library refuses %j', async (options) => {
  const made = changed();
  const result = await runProsecheckLint({
    cwd: made.dir,
    env: cleanEnv(made.env),
    stderr: { write() {} },
    ...options,
  });
  expect([result.exitCode, result.error, made.takeCalls()]).toEqual([2, expect.stringContaining('the options'), []]);
});
