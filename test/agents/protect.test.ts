import fs from 'node:fs';

import { expect, test } from 'vitest';

import { fire } from '../support/hooks.ts';
import { project } from '../support/project.ts';

const repo = project({ 'checkride.config.json': {}, 'checkride.baseline.json': {}, 'src/a.ts': '' });
fs.symlinkSync('checkride.baseline.json', repo.path('alias.json'));
const write = (file: string) => ({ tool_name: 'Write', tool_input: { file_path: file, content: '' } });
const patch = (header: string) => `*** Begin Patch\n*** Update File: src/a.ts\n${header}\n*** End Patch`;

test.each([
  write('checkride.baseline.json'),
  write(repo.path('.check/summary.json')),
  write('src/../.checkride/hook.sh'),
  write('Checkride.Baseline.json'),
  write('alias.json'),
  { ...write('../.check/new/file'), cwd: repo.path('src') },
  { tool_name: 'NotebookEdit', tool_input: { notebook_path: '.check/a.ipynb' } },
  { tool_name: 'apply_patch', tool_input: { command: patch('*** Delete File: checkride.baseline.json') } },
  { tool_name: 'apply_patch', tool_input: { command: patch('*** Move to: .checkride/a.ts') } },
  { toolName: 'apply_patch', toolArgs: patch('*** Add File: .check/a') },
  { toolName: 'edit', toolArgs: JSON.stringify({ path: '.check/a' }) },
])('denies %j', async (payload) => {
  expect((await fire(repo, ['protect'], payload)).hookSpecificOutput).toEqual({
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringContaining('checkride protects'),
  });
});

test.each([
  write('src/a.ts'),
  write('.checks/a'),
  write('checkride.config.json'),
  write('test/fixtures/old/checkride.baseline.json'),
  { tool_name: 'Write', tool_input: { file_path: 'docs.md', content: patch('*** Add File: .check/a') } },
  { tool_name: 'Read', tool_input: { file_path: '.check/summary.json' } },
  { toolName: 'str_replace_editor', toolArgs: { command: 'view', path: '.check/summary.json' } },
  { tool_input: null },
])('leaves %j to the client', async (payload) => {
  expect(await fire(repo, ['protect'], payload)).toEqual({});
});

test('input that is not JSON is no reason to deny', async () => {
  expect(await repo.cli(['protect'], { input: '{ cut' })).toMatchObject({ exitCode: 0, stdout: '{}\n' });
});

test.each([
  ['gemini', { decision: 'deny' }],
  ['copilot', { permissionDecision: 'deny' }],
  ['cursor', { permission: 'deny' }],
])('answers %s in its own words', async (client, reply) => {
  expect(await fire(repo, ['protect', '--harness', client], write('.check/a'))).toMatchObject(reply);
});
