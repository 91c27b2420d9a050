import path from 'node:path';

import { describe, expect, test } from 'vitest';

import { spyOnLoading } from '../support/loaded-code.ts';
import { REPO_ROOT } from '../support/project.ts';
import { Repo, repo } from '../support/prosecheck.ts';

const HOOK = [process.execPath, path.join(REPO_ROOT, 'dist/prosecheck-hook.js')];
const SETTINGS = '.claude/settings.local.json';

const timed = (name: string, every: number, text = 'Text.') =>
  `# ${name}\n---\nmodes: reminderTimed\nreminderTimedFrequency: ${every}\n---\n${text}\n`;
const event = (made: Repo, more: object = {}) =>
  JSON.stringify({
    hook_event_name: 'PostToolUse',
    session_id: 's',
    cwd: made.dir,
    tool_name: 'Read',
    tool_input: {},
    ...more,
  });

async function fire(made: Repo, more: object = {}) {
  const { exitCode, stdout } = await made.prosecheck(['hook'], { input: event(made, more) });
  expect(exitCode).toBe(0);
  const answer = JSON.parse(stdout || '{}');
  return answer.hookSpecificOutput?.additionalContext ?? answer.systemMessage ?? '';
}

describe('timed reminders', () => {
  test('come every N tool calls, counted for each conversation and subagent', async () => {
    const made = repo({ 'src/RULES.md': `${timed('Log', 2)}# Other\n` }).commit();
    const said = [];
    for (const more of [{ hook_event_name: 'SessionStart' }, {}, { session_id: '../t' }, { agent_id: 'a' }, {}, {}])
      said.push(await fire(made, more));
    expect(said).toEqual([
      '',
      '',
      '',
      '',
      '[prosecheck reminder] Log (src/RULES.md:1, for files under src/)\nText.',
      '',
    ]);
    const { stderr } = await made.prosecheck(['status']);
    expect(stderr).toMatch(
      /not installed[^]*Log \(reminderTimed, every 2 tool calls, next in 1\)[^]*s {2}3 tool calls/,
    );
    expect(made.git('status', '--short', '--ignored')).toBe('');
  });

  test('are counted exactly under parallel tool calls', async () => {
    const made = repo({ 'RULES.md': timed('Log', 4) }).commit();
    await fire(made, { hook_event_name: 'SessionStart' });
    const results = await Promise.all(Array.from({ length: 16 }, () => made.run(HOOK, { input: event(made) })));
    expect(results.filter(({ stdout }) => stdout.includes('Log'))).toHaveLength(4);
    expect(JSON.parse((await made.prosecheck(['status', '--json'])).stdout).conversations).toMatchObject([
      { toolCalls: 16 },
    ]);
  });

  test('follow an edited rule and a new file, in a worktree too', async () => {
    const main = repo({ 'RULES.md': timed('Log', 1) }).commit();
    const made = new Repo();
    main.git('worktree', 'add', '--quiet', made.dir);
    made.env.CLAUDE_PROJECT_DIR = main.dir;
    await fire(made);
    expect(await fire(made.write({ 'RULES.md': timed('Log', 1, 'Edited.') }))).toContain('Edited.');
    expect(
      await fire(made.write({ 'a/RULES.md': timed('New', 1) }), { tool_input: { file_path: 'a/RULES.md' } }),
    ).toContain('New');
    expect(await fire(main)).not.toContain('Edited.');
  });

  test.each([
    ['is cut short', () => '{"version":1,'],
    ['is not an object', () => 'null'],
    ['has lost its stamps', (stored: object) => ({ ...stored, stamps: undefined })],
    ['has lost its rules', (stored: object) => ({ ...stored, rules: 7 })],
    ['is of another version', (stored: object) => ({ ...stored, version: 0, rules: [] })],
  ])('still come when the stored schedule %s', async (_, damage) => {
    const made = repo({ 'RULES.md': timed('Log', 1) }).commit();
    const schedule = '.git/prosecheck/reminders.json';
    await fire(made);
    const stored = made.json(schedule);
    expect(await fire(made.write({ [schedule]: damage(stored) }))).toContain('Log');
    expect(made.json(schedule)).toEqual(stored);
  });

  test('never come from another repository that the agent steps into', async () => {
    const made = repo({ 'RULES.md': timed('Ours', 1) }).commit();
    const other = repo({ 'RULES.md': timed('Theirs', 1) }).commit();
    made.env.CLAUDE_PROJECT_DIR = made.dir;
    expect(await fire(made, { cwd: other.dir })).toContain('Ours');
    expect(other.has('.git/prosecheck')).toBe(false);
  });

  test("fit the client's limit, and a long one does not crowd out a short one", async () => {
    const context = await fire(repo({ 'RULES.md': timed('Long', 1, 'x'.repeat(20_000)) + timed('Short', 1) }).commit());
    expect(context.length).toBeLessThanOrEqual(10_000);
    expect(context).toMatch(/x…\n\n.*Short.*\nText\.$/);
  });

  test('with nothing due, the hook starts no process and loads nothing heavy', async () => {
    const made = repo({ 'RULES.md': timed('Log', 100) }).commit();
    await fire(made);
    const spy = spyOnLoading();
    await made.run(HOOK, { input: event(made), env: spy.env });
    const loaded = spy.take();
    expect(loaded).toContain('prosecheck-hook.js');
    expect(loaded).not.toContain('child_process');
    expect(loaded.length).toBeLessThan(15_000);
  });
});

describe('prompt reminders', () => {
  const RULES =
    '# Log\n---\nmodes: reminderPrompt\nreminderPromptFrequency: 1\nreminderPromptHistory: 2\nreminderPromptTemplate: "Look: {{activity}}"\n---\nNo prints.\n';
  const entry = (role: string, content: unknown) => JSON.stringify({ message: { role, content } });

  test('show Haiku the latest entries, and speak only of a violation', async () => {
    const made = repo({ 'RULES.md': RULES }).commit();
    const lines = [
      entry('user', 'too old'),
      '{"type":"summary"}',
      entry('user', [{ type: 'tool_result', content: '$& {{rule}}' }]),
      '{"cut',
    ];
    made.bin.write({ 'transcript.jsonl': lines.join('\n') });
    const more = { transcript_path: made.bin.path('transcript.jsonl'), tool_input: { file_path: 'a.ts' } };
    expect(await fire(made.script({ result: { structured_output: { violation: false } } }), more)).toBe('');
    const [{ model, tools, prompt }] = made.takeCalls();
    expect([model, tools]).toEqual(['haiku', '']);
    expect(prompt).toMatch(
      /^Look: <activity-\w+>\nuser: tool result: \$& \{\{rule\}\}\n\nassistant: called Read .*a\.ts[^]*No prints\.$/,
    );
    made.script({ result: { structured_output: { violation: true, message: 'Use the logger.' } } });
    expect(await fire(made, more)).toBe('[prosecheck reminder] Log (RULES.md:1)\nUse the logger.\nNo prints.');
  });

  test('that fail tell the user, and do not hold back a timed one', async () => {
    const made = repo({ 'RULES.md': RULES + timed('Timed', 1) }).commit();
    made.bin.remove('claude');
    const { exitCode, stdout } = await made.prosecheck(['hook'], { input: event(made) });
    expect([exitCode, stdout]).toEqual([
      0,
      expect.stringMatching(/reminder\] Timed.*"systemMessage":".*Claude Code is missing/),
    ]);
  });
});

describe('a failure never blocks the agent', () => {
  test('broken rules are reported once, until they change', async () => {
    const made = repo({ 'a/RULES.md': timed('Log', 0) }).commit();
    expect([await fire(made), await fire(made)]).toEqual([expect.stringContaining('a/RULES.md:4'), '']);
    expect(await fire(made.write({ 'a/RULES.md': timed('Log', 1) }))).toContain('Text.');
  });

  test('nor does bad input, or state that cannot be written', async () => {
    const made = repo({ 'RULES.md': timed('Log', 1) }).commit();
    expect(await made.prosecheck(['hook'], { input: 'not JSON' })).toEqual({ exitCode: 0, stdout: '', stderr: '' });
    expect(await fire(made.write({ '.git/prosecheck': 'in the way' }))).toBe('');
  });
});

describe('install-hooks', () => {
  test("keeps the user's settings, is idempotent, and can be undone", async () => {
    const own = '{\r\n\t"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "mine"}]}]}\r\n}';
    const made = repo({ 'RULES.md': timed('Log', 1) })
      .commit()
      .write({ [SETTINGS]: own });
    await made.prosecheck(['install-hooks']);
    expect((await made.prosecheck(['install-hooks'])).stderr).toBe('Nothing to change.\n');
    const { hooks } = made.json(SETTINGS);
    expect(Object.keys(hooks).toSorted()).toEqual(['PostToolUse', 'PostToolUseFailure', 'SessionStart']);
    expect(
      (await made.run(['/bin/sh', '-c', hooks.PostToolUse[1].hooks[0].command], { input: event(made) })).stdout,
    ).toContain('Text.');
    expect(made.git('check-ignore', SETTINGS)).toBe(`${SETTINGS}\n`);
    expect((await made.prosecheck(['status'])).stderr).toContain('Hooks: installed');
    await made.prosecheck(['install-hooks', '--remove']);
    expect(made.read(SETTINGS)).toBe(own);
  });

  test('replaces hooks that name a copy that has moved', async () => {
    const stale = {
      hooks: { PostToolUse: [{ hooks: [{ type: 'command', command: "node '/gone now/dist/prosecheck-hook.js'" }] }] },
    };
    const made = repo({ [SETTINGS]: stale });
    expect((await made.prosecheck(['status'])).stderr).toContain('has moved');
    await made.prosecheck(['install-hooks']);
    expect(made.read(SETTINGS)).not.toContain('gone now');
  });
});
