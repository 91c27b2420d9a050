import { data, Evaluator, Lexer, Parser } from '@actions/expressions';
import { expect, test } from 'vitest';
import { parse } from 'yaml';

import { initialized } from '../../support/aged-project.ts';

const LABEL = { name: 'checks-change-accepted' };

function holds(condition: string, github: object) {
  const expression = new Parser(new Lexer(condition).lex().tokens, ['github'], []).parse();
  return (
    new Evaluator(expression, JSON.parse(JSON.stringify({ github }), data.reviver)).evaluate().coerceString() === 'true'
  );
}

test('the workflow serves a merge queue, builds, and takes the label only for the run that adding it starts', async () => {
  const { on, jobs } = parse((await initialized()).read('.github/workflows/check.yml'));
  expect(on).toHaveProperty('merge_group');
  const [build, guard] = jobs.check.steps.slice(-2);
  expect(build.run).toBe('pnpm build');
  const events = [
    { action: 'labeled', label: LABEL },
    { action: 'labeled', label: { name: 'bug' } },
    { action: 'synchronize' },
  ];
  const isGuarded = (event: object) =>
    holds(guard.if, { event_name: 'pull_request', event: { ...event, pull_request: { labels: [LABEL] } } });
  expect(events.map(isGuarded)).toEqual([false, true, true]);
});
