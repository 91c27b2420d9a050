import fs from 'node:fs';

import { describe, expect, test } from 'vitest';

import { runProsecheckLint } from '../../src/index.ts';
import { cleanEnv } from '../support/project.ts';
import { branched, CONFIG, type Repo, type Script } from '../support/prosecheck.ts';
import { validSarif } from '../support/sarif.ts';

const changed = (rules: string, config: object = {}) =>
  branched({ 'RULES.md': rules, [CONFIG]: config }).write({ 'a.ts': 'x\n' });
const FAIL = { status: 'fail', headline: 'Broken.', comments: [{ message: 'Pass the id.', file: './a.ts', line: 1 }] };

describe('dispatch', () => {
  const RULES = '# A\n# B\n# C\n---\ngroup: g\n---\n# D\n---\ngroup: g\n---\n# E\n---\nmodel: opus\n---\n';

  test.for([
    ['one-to-one', ['opus e', 'sonnet a', 'sonnet b', 'sonnet cd']],
    ['one-to-many-single', ['opus e', 'sonnet ab', 'sonnet cd']],
    ['one-to-many-teams', ['opus e', 'sonnet abcd with subagents']],
  ] as const)('%s says what it will spend, and what it did', async ([shape, expected]) => {
    const made = changed(RULES);
    const { exitCode, stderr } = await made.lint(['--claude-to-rule-shape', shape]);
    const calls = made
      .takeCalls()
      .map(
        ({ model, ids, tools }) =>
          `${model} ${ids.map((id: string) => id.at(-1)).join('')}${tools.includes('Agent') ? ' with subagents' : ''}`,
      );
    expect([exitCode, calls.toSorted()]).toEqual([0, expected]);
    expect(stderr).toContain(`Judging 5 rules in ${expected.length} calls`);
    expect(stderr).toMatch(
      new RegExp(String.raw`cost of \$${expected.length * 0.25}\.?0* for ${expected.length} calls`),
    );
  });

  test.for([
    ['one-to-one', 2],
    ['one-to-many-teams', 1],
  ] as const)('%s keeps to maxConcurrentAgents', async ([shape, most]) => {
    const made = changed('# A\n# B\n# C\n# D\n', { claudeCode: { maxConcurrentAgents: 2, claudeToRuleShape: shape } });
    await made.script({ delayMs: 150 }).lint();
    let running = 0;
    const counts = made.takeLog().map(({ ended }) => (running += ended ? -1 : 1));
    expect(counts).toHaveLength(4 * most);
    expect(Math.max(...counts)).toBeLessThanOrEqual(most);
  });

  test('a skipped rule is asked about again, alone', async () => {
    const made = changed('# A\n# B\n').script({ answers: { b: 'skip in company' } });
    const { exitCode, stderr } = await made.lint();
    expect([exitCode, made.takeCalls().map(({ ids }) => ids.length)]).toEqual([0, [2, 1]]);
    expect(stderr).toContain('Retrying 1 rule in 1 call');
  });

  test.for([
    [{ retryDropped: false }, 1],
    [{ retryDroppedMaxAttempts: 2 }, 3],
  ] as const)('%j makes %i calls', async ([config, calls]) => {
    const made = changed('# A\n', config).script({ answers: { a: 'skip' } });
    expect([(await made.lint()).exitCode, made.takeCalls().length]).toEqual([1, calls]);
  });

  test('after a rate limit nothing more is started', async () => {
    const made = changed('# A\n# B\n', { claudeCode: { maxConcurrentAgents: 1 } });
    const { report } = await made.script({ result: { is_error: true, api_error_status: 429 } }).lint();
    expect([made.takeCalls().length, report.errors[0].ruleIds.length]).toEqual([1, 2]);
  });

  test("a rule's own timeout wins", async () => {
    const { report } = await changed('# A\n---\ntimeout: 0.2\n---\n')
      .script({ delayMs: 60_000 })
      .lint(['--timeout', '0']);
    expect(report.errors).toMatchObject([
      { kind: 'timeout', message: expect.stringContaining('timed out after 0.2s') },
    ]);
  });
});

describe('never a pass', () => {
  test.for<[Script, number, string]>([
    [{ answers: { a: 'skip' } }, 1, 'skipped this rule'],
    [{ answers: { a: { ruleId: 'another' } } }, 1, 'skipped this rule'],
    [{ answers: { a: { status: 'PASSED' } } }, 1, 'malformed: "status"'],
    [{ answers: { a: [{}, FAIL, {}] } }, 1, 'Broken.'],
    [{ result: { structured_output: null, result: 'All good' } }, 1, 'malformed: only the text "All good"'],
    [{ result: { subagent_stats: { failed: 1 } } }, 1, 'subagent of its team failed'],
    [{ result: { is_error: true, subtype: 'error_max_turns' } }, 1, 'ran out of turns'],
    [{ result: { is_error: true, api_error: 'no_credential' } }, 2, 'Authentication failed'],
    [{ result: { is_error: true, terminal_reason: 'api_error' } }, 2, 'The API failed'],
    [{ result: { is_error: true, errors: ['Odd'] } }, 2, 'Claude Code failed (Odd)'],
    [{ exitCode: 3 }, 2, 'exited with 3'],
    [{ stdout: '{"type":"res' }, 2, 'no usable result'],
    [{ stdout: '', stderr: "error: unknown option '--safe-mode'", exitCode: 1 }, 2, 'claude update'],
  ])('%j', async ([script, exitCode, message]) => {
    const result = await changed('# A\n', { retryDropped: false }).script(script).lint();
    expect(result).toMatchObject({
      exitCode,
      stderr: expect.stringContaining(message),
      report: { overallStatus: 'fail' },
    });
  });

  test('a missing client', async () => {
    const made = changed('# A\n');
    made.bin.remove('claude');
    const { exitCode, report } = await made.lint();
    expect([exitCode, report.dropped.length, report.errors[0].kind]).toEqual([2, 1, 'missing-client']);
  });
});

describe('reports', () => {
  const mixed = () =>
    changed('# Good\n# Bad\nText\n# 疑わしい\n# Lost\n', { retryDropped: false }).script({
      answers: {
        bad: FAIL,
        疑わしい: {
          status: 'warn',
          headline: '\u001B[2JPerhaps.',
          comments: [{ message: 'Far', file: '../x', line: 3 }],
        },
        lost: 'skip',
      },
    });

  test('stylish goes to stderr, and to a file without colour', async () => {
    const made = mixed();
    const { stdout, stderr } = await made.prosecheck(['lint', '--output', 'out/report.txt']);
    expect(made.read('out/report.txt')).toBe(`┌────────┬──────────┐
│ STATUS │ RULE     │
├────────┼──────────┤
│ PASS   │ Good     │
│ FAIL   │ Bad      │
│ WARN   │ 疑わしい │
│ DROP   │ Lost     │
└────────┴──────────┘

FAIL Bad (RULES.md:2)
  Broken.
  a.ts:1 Pass the id.

WARN 疑わしい (RULES.md:4)
  Perhaps.
  Far

DROP Lost
  The agent skipped this rule: its answer has no verdict on it.

1 failed | 1 dropped | 1 warned | 1 passed
`);
    expect([stdout, stderr.endsWith(made.read('out/report.txt'))]).toEqual(['', true]);
  });

  test('JSON has the promised shape', async () => {
    const { report } = await mixed().lint();
    expect(Object.keys(report)).toEqual(['overallStatus', 'results', 'dropped', 'cached', 'errors']);
    const comments = [{ message: 'Pass the id.', file: 'a.ts', line: 1 }];
    expect(report.results[1]).toEqual({
      ruleId: 'rules-md--bad',
      status: 'fail',
      rule: 'Bad',
      source: 'RULES.md',
      headline: 'Broken.',
      comments,
    });
    expect(report.results[2].comments).toEqual([{ message: 'Far', file: null, line: null }]);
    expect(report.dropped).toMatchObject([{ ruleId: 'rules-md--lost' }]);
  });

  test('SARIF validates, and places every result', async () => {
    const [{ results }] = validSarif((await mixed().prosecheck(['lint', '--format', 'sarif'])).stdout).runs;
    const places = results.map(
      ({ level, locations: [{ physicalLocation: at }] }) =>
        `${level} ${at.artifactLocation.uri}:${at.region.startLine}`,
    );
    expect(places).toEqual(['error a.ts:1', 'warning RULES.md:4', 'error RULES.md:5']);
  });

  test.for([
    [[], {}, 0],
    [['--warn-as-error'], {}, 1],
    [['--warn-as-error', '1'], {}, 1],
    [[], { CI: 'true' }, 1],
    [['--env', 'ci'], {}, 1],
    [['--warn-as-error', '0'], { CI: 'true' }, 0],
    [['--no-warn-as-error'], { CI: 'true' }, 0],
    [['--warn-as-error=maybe'], {}, 2],
    [['--env', 'cj'], {}, 2],
  ] as const)('a warning with %j and %j exits %i', async ([flags, env, exitCode]) => {
    const made = changed('# A\n', { environments: { ci: { warnAsError: true } } }).script({
      answers: { a: { status: 'warn' } },
    });
    expect((await made.lint([...flags], { env })).exitCode).toBe(exitCode);
  });
});

describe('user-prompt mode', () => {
  /** Plays the agent: writes each answer to the file that the prompt names for that rule. */
  function lintAs(made: Repo, answers: Record<string, string>, timeout: number) {
    const write = (prompt: string) => {
      for (const [, name, file] of prompt.matchAll(/^- rules-md--(\w+): (.+)$/gm))
        if (answers[name]) fs.writeFileSync(file, answers[name]);
    };
    return runProsecheckLint({
      cwd: made.dir,
      env: cleanEnv(made.env),
      mode: 'user-prompt',
      timeout,
      stdout: { write },
      stderr: { write: () => {} },
    });
  }
  const PASS = '\uFEFF{"status":"pass","headline":"Fine."}';

  test('reads the verdict files, leaves nothing behind, and does not stand in for Claude Code', async () => {
    const made = changed('# A\n# B\n');
    const { exitCode, report } = await lintAs(made, { a: PASS, b: JSON.stringify(FAIL) }, 0);
    expect([exitCode, report?.results.map(({ status }) => status), made.takeCalls()]).toEqual([
      1,
      ['pass', 'fail'],
      [],
    ]);
    expect([made.git('status', '--short'), fs.readdirSync(made.path('.prosecheck/working'))]).toEqual([
      '?? a.ts\n',
      ['.gitignore'],
    ]);
    expect(await made.judged()).toEqual(['a', 'b']);
  });

  test('drops a rule whose file is malformed or never comes', async () => {
    const { exitCode, report } = await lintAs(changed('# A\n# B\n'), { a: '{"status":' }, 0.1);
    expect([exitCode, report?.dropped.map(({ reason }) => reason)]).toEqual([
      2,
      [expect.stringMatching(/malformed/), expect.stringMatching(/timed out/)],
    ]);
  });
});
