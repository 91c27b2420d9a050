import { expect, test } from 'vitest';

import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { validSarif } from '../../test/support/sarif.ts';
import type { Model } from '../support/agents/model.ts';
import { changed, evaluator, isFirstTurn, isSubagent, obedient, promptOf, toolResults } from './support.ts';

const EVERY_OUTCOME = '# To pass\n\n# To warn\n\n# To fail\n\n# To be dropped\n';
const NO_RETRY = { '.prosecheck/config.json': { retryDropped: false } };

test.for([
  ['one-to-one', 4, 0],
  ['one-to-many-single', 1, 0],
  ['one-to-many-teams', 1, 4],
] as const)('%s gives pass, warn, fail and dropped', async ([shape, calls, subagents]) => {
  const { claude, lint } = await evaluator(obedient);
  const { exitCode, stderr, report } = await lint(changed({ 'RULES.md': EVERY_OUTCOME }), [
    '--claude-to-rule-shape',
    shape,
  ]);

  expect([exitCode, report.results.map(({ status }) => status)], stderr).toEqual([1, ['pass', 'warn', 'fail']]);
  expect(report).toMatchObject({ dropped: [{ rule: 'To be dropped' }], errors: [] });
  expect(stderr).toMatch(
    new RegExp(
      String.raw`Judging 4 rules in ${calls} call[^]*Retrying 1 rule[^]*cost of \$0\.\d*[1-9]\d* for ${calls + 1} calls`,
    ),
  );
  const leads = claude.requests.filter((request) => isFirstTurn(request) && !isSubagent(request));
  expect(leads.map((request) => promptOf(request).includes('+enqueue(job);'))).toEqual(Array(calls + 1).fill(true));
  expect(leads[0].body.model).toContain('sonnet');
  const briefs = claude.requests.filter(isSubagent).flatMap(toolResults);
  expect(briefs.map(({ text }) => [text.match(/Id: /g)?.length, text.includes('+enqueue(job);')])).toEqual(
    Array.from({ length: subagents }, () => [1, true]),
  );
});

test('after a passing lint, a second makes no model call', async () => {
  const { claude, lint } = await evaluator(obedient);
  const place = changed({ 'RULES.md': '# To pass\n\n# Also to pass\n' });
  expect((await lint(place)).exitCode).toBe(0);
  claude.requests.length = 0;
  const { exitCode, report } = await lint(place);
  expect([exitCode, report.cached.length, claude.requests]).toEqual([0, 2, []]);
});

test('the SARIF validates', async () => {
  const { run } = await evaluator(obedient);
  const place = changed({ 'RULES.md': EVERY_OUTCOME, ...NO_RETRY });
  const { exitCode } = await run(place, ['lint', '--format', 'sarif', '--output', 'out.sarif']);
  const levels = validSarif(place.read('out.sarif')).runs[0].results.map(({ level }) => level);
  expect([exitCode, levels]).toEqual([1, ['warning', 'error', 'error']]);
});

const refusing =
  (status: number): Model =>
  () => ({ status });
const NO_API_RETRY = { CLAUDE_CODE_MAX_RETRIES: '0' };

test.for<[string, Model, object, string, string]>([
  ['a wrong key', refusing(401), NO_API_RETRY, 'one-to-many-teams', 'Authentication failed'],
  ['no key', obedient, { ANTHROPIC_API_KEY: '' }, 'one-to-many-single', 'Authentication failed'],
  ['a rate limit', refusing(429), NO_API_RETRY, 'one-to-one', 'rate limit'],
  ['a server error', refusing(500), NO_API_RETRY, 'one-to-many-single', 'The API failed'],
])('%s is exit 2, and is named', async ([, model, env, shape, message]) => {
  const { lint } = await evaluator(model);
  const { exitCode, report } = await lint(
    changed({ 'RULES.md': '# To pass\n\n# Also to pass\n' }),
    ['--claude-to-rule-shape', shape],
    { ...env },
  );
  expect([exitCode, report.results, report.dropped.length]).toEqual([2, [], 2]);
  expect(report.errors[0].message).toContain(message);
});

test('a model that never answers is a timeout', async () => {
  const { lint } = await evaluator(() => new Promise(() => {}));
  const { exitCode, report } = await lint(changed({ 'RULES.md': '# To pass\n' }), ['--timeout', '2']);
  expect([exitCode, report.errors[0].kind]).toEqual([2, 'timeout']);
});

test.for<[string, Model]>([
  ['prose', () => ({ text: 'Looks fine.' })],
  ['the wrong shape', () => ({ tool: 'StructuredOutput', input: { results: 'pass' } })],
])('an answer in %s is malformed', async ([, model]) => {
  const { lint } = await evaluator(model);
  const { exitCode, report } = await lint(changed({ 'RULES.md': '# To pass\n', ...NO_RETRY }));
  expect([exitCode, report.dropped[0].reason]).toEqual([1, expect.stringContaining('malformed')]);
});

test("a lead's pass does not count when its subagents met an API error", async () => {
  const { lint } = await evaluator((request) => (isSubagent(request) ? { status: 500 } : obedient(request)));
  const { exitCode, report } = await lint(
    changed({ 'RULES.md': '# To pass\n\n# Also to pass\n', ...NO_RETRY }),
    [],
    NO_API_RETRY,
  );
  expect([exitCode, report.results]).toEqual([1, []]);
});

test.runIf(IS_LONG_RUN)("a team's lead has the orchestrator's model, and its subagents have the rules'", async () => {
  const { claude, lint } = await evaluator(obedient);
  const config = { claudeCode: { defaultModel: 'haiku', teamsOrchestratorModel: 'opus' } };
  const { exitCode, stderr } = await lint(changed({ 'RULES.md': '# A\n\n# B\n', '.prosecheck/config.json': config }));
  expect(exitCode, stderr).toBe(0);
  const models = claude.requests.map((request) =>
    [isSubagent(request), /haiku|opus/.exec(request.body.model)?.[0]].join(),
  );
  expect(new Set(models)).toEqual(new Set(['false,opus', 'true,haiku']));
});
