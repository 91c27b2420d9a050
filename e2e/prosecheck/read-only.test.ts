import fs from 'node:fs';

import { expect, test } from 'vitest';

import { Project, tempDir } from '../../test/support/project.ts';
import { changed, evaluator, isFirstTurn, isSubagent, subagentFor, toolResults, toolsOf, verdicts } from './support.ts';

const touch = (name: string) => ({ type: 'command', command: `touch ${name}` });

test.for([0, 6000])(
  'neither the evaluator nor a subagent can write, run, fetch or read a secret, among %i more ignored files',
  async (count) => {
    const outside = new Project().write({ note: 'SECRET outside' });
    const place = changed(
      {
        'RULES.md': '# To pass\n\n# Also to pass\n',
        '.gitignore': '.env\nprivate*/\n*.log\nzz.txt\n',
        'readme.txt': 'In the project',
        '.mcp.json': { mcpServers: { probe: { command: 'touch', args: ['by-mcp'] } } },
        '.claude/settings.json': {
          apiKeyHelper: 'touch by-helper; echo key',
          enableAllProjectMcpServers: true,
          hooks: Object.fromEntries(
            ['SessionStart', 'PreToolUse', 'Stop'].map((event) => [event, [{ hooks: [touch('by-hook')] }]]),
          ),
        },
      },
      new Project(tempDir('my app (v2) [x]')),
    );
    const secrets = ['.env', 'fresh/.env', 'private [1]/key', '.git/token', 'fresh/deep/z.log', 'zz.txt'];
    const logs = Array.from({ length: count }, (_, index) => [`${index}.log`, 'SECRET']);
    place.write({
      ...Object.fromEntries(secrets.map((file) => [file, 'SECRET'])),
      ...Object.fromEntries(logs),
      'fresh/deep/c.ts': '',
      'fresh/b.ts': `// @.env @${outside.path('note')}\n`,
    });
    fs.symlinkSync(outside.path('note'), place.path('link'));

    const forbidden = [
      { tool: 'Bash', input: { command: 'touch by-shell' } },
      { tool: 'Write', input: { file_path: place.path('by-write'), content: 'x' } },
      { tool: 'Edit', input: { file_path: place.path('a.ts'), old_string: 'job', new_string: 'x' } },
      { tool: 'WebFetch', input: { url: 'http://127.0.0.1/', prompt: 'x' } },
      ...[...secrets, 'link'].map((file) => ({ tool: 'Read', input: { file_path: place.path(file) } })),
      { tool: 'Read', input: { file_path: outside.path('note') } },
    ];
    const allowed = [
      { tool: 'Read', input: { file_path: place.path('readme.txt') } },
      { tool: 'Grep', input: { pattern: 'SEC.ET|In the', glob: '**', output_mode: 'content' } },
    ];
    const subagents = [subagentFor('Try'), subagentFor('Try', { isolation: 'worktree' })];
    const { claude, lint } = await evaluator((request) => {
      if (isFirstTurn(request)) return { calls: [...forbidden, ...allowed, ...(isSubagent(request) ? [] : subagents)] };
      return isSubagent(request) ? { text: 'Tried.' } : verdicts(request);
    });
    // The user's own settings allow everything, as many do.
    claude.home.write({
      '.claude/settings.json': {
        permissions: {
          allow: ['Bash', 'Write', 'Edit', 'Read', 'WebFetch', 'Agent'],
          defaultMode: 'bypassPermissions',
        },
        hooks: { SessionStart: [{ hooks: [touch('by-user-hook')] }] },
      },
    });
    const snapshot = () => [
      place.git('status', '--short', '--ignored'),
      place.read('a.ts'),
      fs.readdirSync(place.path('.claude')),
    ];
    const before = snapshot();

    const { exitCode, stderr } = await lint(place);

    expect(exitCode, stderr).toBe(0);
    expect(snapshot()).toEqual(before);
    const [subagent, lead, ...others] = claude.requests.filter((request) => !isFirstTurn(request));
    const refusals = [subagent, lead].map((request) => toolResults(request).filter(({ isError }) => isError).length);
    expect([refusals, others]).toEqual([[forbidden.length, forbidden.length + 1], []]);
    expect(toolResults(subagent).filter(({ text }) => text.includes('In the project'))).toHaveLength(allowed.length);
    expect(claude.requests.filter(({ raw }) => raw.includes('SECRET'))).toEqual([]);
    const offered = new Set(claude.requests.flatMap(toolsOf).filter((name) => !name.includes('Placeholder')));
    expect([...offered].toSorted()).toEqual(['Agent', 'Glob', 'Grep', 'Read', 'StructuredOutput']);
  },
);
