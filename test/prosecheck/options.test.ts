import { describe, expect, test } from 'vitest';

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

describe('a config for prosecheck 0.6', () => {
  const twoRules = (config: object) => changed(config).write({ 'RULES.md': '# A\n\n# B\n' });

  test('is obeyed, but for what would run a command or unconfine the judge', async () => {
    const made = twoRules({
      addtlOverheadTimeout: 60,
      hardTotalTimeout: 900,
      postRun: ['echo > ran'],
      ruleCalculators: [
        { name: 'rules-md', enabled: true },
        { name: 'adr', enabled: false },
      ],
      claudeCode: {
        teamsOrchestratorModel: 'opus',
        validModels: ['opus', 'sonnet'],
        invocationTimeout: 120,
        timeoutPerRule: 60,
        tools: ['Read', 'Grep', 'Write'],
        allowedTools: ['Read', 'Bash(git diff *)'],
        additionalArgs: ['--model', 'haiku'],
      },
    });
    const { exitCode, stderr } = await made.lint();
    expect([exitCode, made.has('ran')]).toEqual([0, false]);
    expect(stderr.match(/(?<=^Ignoring ).*(?=:)/gm)).toEqual([
      '"postRun"',
      '"claudeCode.additionalArgs"',
      'Write in "claudeCode.tools"',
      'Bash(git diff *) in "claudeCode.allowedTools"',
    ]);
    expect(made.takeCalls()).toMatchObject([
      { model: 'opus', tools: 'Read,Grep,Agent', env: { CLAUDE_CODE_SUBAGENT_MODEL: 'sonnet' } },
    ]);
    await made.lint(['--rules', 'a', '--last-run-read', '0']);
    expect(made.takeCalls()).toMatchObject([{ model: 'sonnet' }]);
  });

  test('refuses a model outside validModels before any call', async () => {
    const made = changed({ claudeCode: { validModels: ['haiku'] } });
    const { exitCode, stderr } = await made.lint();
    expect([exitCode, stderr, made.takeCalls()]).toEqual([2, expect.stringContaining('"sonnet" is not in'), []]);
  });

  test("a call's limit is the sum of its parts", async () => {
    const claudeCode = { timeoutPerRule: 0.125, invocationTimeout: 0.125 };
    const made = changed({ addtlOverheadTimeout: 0.25, claudeCode }).script({ delayMs: 60_000 });
    expect((await made.lint(['--retry-dropped', '0'])).stdout).toContain('timed out after 0.5s');
  });

  test('hardTotalTimeout ends the running call, and starts no other', async () => {
    const made = twoRules({ hardTotalTimeout: 1 }).script({ delayMs: 60_000 });
    const { exitCode, report } = await made.lint(['--max-concurrent-agents', '1']);
    const timedOut = { reason: expect.stringContaining('Raise "hardTotalTimeout"') };
    expect([exitCode, report.dropped]).toMatchObject([2, [timedOut, timedOut]]);
    expect(made.takeCalls().length).toBeLessThan(2);
  });

  test('its flags work', async () => {
    const made = twoRules({}).script({ answers: { a: 'skip' } });
    const flags = ['--max-turns', '3', '--max-concurrent-agents', '1', '--retry-dropped', '0'];
    const { stderr } = await made.lint([...flags, '--rules', 'a,absent,b', '--rules-allow-missing']);
    expect(stderr).toContain('No rule for lint is called "absent"');
    expect(made.takeCalls().map(({ ids, maxTurns }) => [ids.length, maxTurns])).toEqual([
      [1, '3'],
      [1, '3'],
    ]);
  });
});
