import { expect, test } from 'vitest';

import { project } from '../../test/support/project.ts';
import type { ModelRequest } from '../support/agents/model.ts';
import { evaluator, promptOf, toolResults } from './support.ts';

const RULES = `# Timed
---
modes: [reminderTimed]
reminderTimedFrequency: 2
---
Use the structured logger.

# Prompted
---
modes: [reminderPrompt]
reminderPromptFrequency: 3
---
Never print secrets.
`;

const isRelevanceCheck = ({ body }: ModelRequest) => body.model.includes('haiku');

test('a timed and a prompt reminder each arrive in the next request, and a failed command counts', async () => {
  const commands = ['echo first-step', 'exit 1', 'echo third-step'];
  const { claude, run } = await evaluator((request) => {
    if (isRelevanceCheck(request))
      return { tool: 'StructuredOutput', input: { violation: true, message: 'Stop echoing.' } };
    const shell = commands[toolResults(request).length];
    return shell ? { shell } : { text: 'Done.' };
  });
  const place = project({ 'RULES.md': RULES }).commit();
  expect((await run(place, ['install-hooks'])).exitCode).toBe(0);

  expect((await claude.turn(place, 'Do the chores')).exitCode).toBe(0);

  const agent = claude.requests.filter((request) => !isRelevanceCheck(request));
  const seen = (text: string) => agent.map(({ raw }) => raw.includes(text));
  expect(seen('Use the structured logger.')).toEqual([false, false, true, true]);
  expect(seen(String.raw`[prosecheck reminder] Prompted (RULES.md:8)\nStop echoing.`)).toEqual([
    false,
    false,
    false,
    true,
  ]);
  expect(claude.requests.filter(isRelevanceCheck).map(promptOf)).toEqual([
    expect.stringMatching(/Never print secrets[^]*first-step[^]*third-step/),
  ]);
  expect((await run(place, ['status'])).stderr).toMatch(/Hooks: installed[^]*3 tool calls, the last/);
});
