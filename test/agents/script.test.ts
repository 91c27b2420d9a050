import fs from 'node:fs';
import path from 'node:path';

import { describe, expect, test } from 'vitest';

import { CLIENTS } from '../../src/agents/clients/all.ts';
import { HARNESS_NAMES, type HarnessName, type HookName } from '../../src/agents/names.ts';
import { install, probed } from '../support/hooks.ts';
import { spyOnLoading } from '../support/loaded-code.ts';
import { BIN, Project, project, REPO_ROOT, tempDir, type Variables } from '../support/project.ts';

async function hooked(files = {}) {
  const repo = probed({ 'sub/a.txt': '', ...files }, {}, new Project(tempDir("it's a $project")));
  await repo.cli(['hooks', 'add', '--harness', HARNESS_NAMES.join(',')]);
  return repo.commit();
}

function commandOf(repo: Project, client: HarnessName, hook: HookName): string {
  const [entry] = repo.json(CLIENTS[client].settings.path).hooks[CLIENTS[client].events[hook]];
  return entry.bash ?? entry.command ?? entry.hooks[0].command;
}

/** Runs the line in the client's settings, as the client would. */
async function fireEntry(repo: Project, client: HarnessName, hook: HookName, payload: object, env: Variables = {}) {
  const result = await repo.run(['/bin/sh', '-c', commandOf(repo, client, hook)], {
    cwd: client === 'cursor' ? '.' : 'sub',
    input: JSON.stringify(payload),
    env: { CLAUDE_PROJECT_DIR: repo.dir, GEMINI_PROJECT_DIR: repo.dir, HOME: tempDir('home'), ...env },
  });
  expect(result.exitCode).toBe(0);
  return JSON.parse(result.stdout || '{}');
}

/** A `PATH` with the system's tools, and no Node but the one given. */
function pathWith(files = {}) {
  const bin = project(files);
  for (const tool of ['sh', 'cat', 'grep', 'mkdir', 'git', 'env']) {
    const found = ['/usr/bin', '/bin', '/usr/local/bin']
      .map((directory) => path.join(directory, tool))
      .find(fs.existsSync);
    fs.symlinkSync(found ?? tool, bin.path(tool));
  }
  return bin.dir;
}

const blockOf = (reply: { reason?: string; followup_message?: string }) => reply.reason ?? reply.followup_message;
const again = (count: number) => ({ stop_hook_active: count > 0, loop_count: count });
const EDIT = { tool_name: 'Write', tool_input: { file_path: '/any/checkride.baseline.json' } };

describe.each(HARNESS_NAMES)('%s', (client) => {
  test.for(['sh', 'bash'])(
    'under %s, a payload that is appended as a here-document is read and never run',
    async (shell) => {
      // An empty settings file and a spelling check each make adoption add a note to the entry.
      const repo = install(probed({ [CLIENTS[client].settings.path]: {}, 'package.json': {}, 'cspell.json': {} }));
      await repo.cli(['init', '--harness', client]);
      expect(commandOf(repo, client, 'protect')).toMatch(/keep:/);
      const fireAppended = async (hook: HookName, payload: object) => {
        const text = JSON.stringify({ prompt: '$(touch ran) `touch ran`', ...payload });
        const line = `${commandOf(repo, client, hook)} <<'PAYLOAD'\n${text}\nPAYLOAD`;
        const env = { CLAUDE_PROJECT_DIR: repo.dir, GEMINI_PROJECT_DIR: repo.dir };
        return (await repo.run([shell, '-c', line], { env })).stdout;
      };
      expect(
        await fireAppended('protect', { ...EDIT, tool_input: { file_path: 'checkride.baseline.json' } }),
      ).toContain('deny');
      expect(JSON.parse(await fireAppended('dirty', {}))).toEqual(client === 'cursor' ? { continue: true } : {});
      repo.write({ '.checkride/hook.sh': 'if then\n' });
      expect(await fireAppended('gate', again(0))).toContain('Restore');
      repo.remove('.checkride/hook.sh');
      expect(await fireAppended('gate', again(0))).toContain('Restore');
      expect(await fireAppended('gate', again(1))).toBe('');
      expect(repo.has('ran')).toBe(false);
    },
  );

  test('in a fresh clone with no install, the gate blocks three times and protect still denies', async () => {
    const repo = await hooked();
    const env = { PATH: pathWith({ node: '#!/bin/sh\n' }) };
    expect(await fireEntry(repo, client, 'dirty', {}, env)).toEqual({});
    expect(JSON.stringify(await fireEntry(repo, client, 'protect', EDIT, env))).toContain('"deny"');
    for (const count of [0, 1, 2]) {
      expect(blockOf(await fireEntry(repo, client, 'gate', again(count), env))).toMatch(/could not run.*not installed/);
    }
    expect(blockOf(await fireEntry(repo, client, 'gate', again(3), env))).toBeUndefined();
    expect(blockOf(await fireEntry(repo, client, 'gate', again(0), env))).toContain('could not run');
  });

  test('deleting the script does not open the gate', async () => {
    const repo = (await hooked()).remove('.checkride');
    expect(blockOf(await fireEntry(repo, client, 'gate', again(0)))).toBe('Restore .checkride/hook.sh');
    expect(await fireEntry(repo, client, 'gate', again(1))).toEqual({});
  });
});

test("with an old Node on PATH it takes a version manager's", async () => {
  const repo = install(await hooked({ 'state.txt': 'broken' }));
  const home = project();
  fs.mkdirSync(home.path('.nvm/versions/node/v24/bin'), { recursive: true });
  fs.symlinkSync(process.execPath, home.path('.nvm/versions/node/v24/bin/node'));
  const env = { PATH: pathWith({ node: '#!/bin/sh\nexit 2\n' }), HOME: home.dir, NVM_DIR: '', XDG_DATA_HOME: '' };
  expect(blockOf(await fireEntry(repo, 'codex', 'gate', {}, env))).toContain('the check is red');
});

test('an install that crashes blocks', async () => {
  const repo = (await hooked()).write({ 'node_modules/checkride/dist/bin.js': 'throw new Error("damaged")' });
  expect(blockOf(await fireEntry(repo, 'claude', 'gate', {}))).toContain('checkride failed to start');
});

test('an edit that names nothing of ours starts no Node', async () => {
  const repo = install(await hooked());
  const env = { PATH: pathWith({ node: `#!/bin/sh\necho '{"started":true}'\n` }) };
  const edit = { tool_input: { file_path: repo.path('a.ts'), content: 'box.checked = true' } };
  expect(await fireEntry(repo, 'claude', 'protect', edit, env)).toEqual({});
  expect(await fireEntry(repo, 'claude', 'protect', EDIT, env)).toEqual({ started: true });
});

test("protect's own bundle answers as the command does", async () => {
  const repo = await hooked();
  const args = ['protect', '--harness', 'gemini', '--project', repo.dir];
  const options = { input: JSON.stringify({ tool_input: { file_path: '../.check/a' } }), cwd: 'sub' };
  const bundled = await repo.run([process.execPath, path.join(REPO_ROOT, 'dist/protect.cjs'), ...args], options);
  expect(bundled).toEqual(await repo.cli(args, options));
  expect(JSON.parse(bundled.stdout)).toMatchObject({ decision: 'deny' });
});

// The payloads follow Cursor's documentation; the client itself cannot run against a mock.
test('Cursor: a turn from its first prompt to its last stop', async () => {
  const repo = install(await hooked());
  const common = { conversation_id: 'c', generation_id: 'g', cursor_version: '3.7.21', workspace_roots: [repo.dir] };
  const fire = (hook: HookName, payload: object, entry: HarnessName = 'cursor') =>
    fireEntry(repo, entry, hook, { ...common, hook_event_name: CLIENTS.cursor.events[hook], ...payload });
  const write = (file: string) => ({ tool_name: 'Write', tool_input: { file_path: repo.path(file) }, cwd: repo.dir });

  expect(await fire('dirty', { prompt: 'Go', attachments: [] })).toEqual({ continue: true });
  expect(await fire('protect', write('.check/summary.json'))).toMatchObject({ permission: 'deny' });
  expect(await fire('protect', write('state.txt'))).toEqual({});
  repo.write({ 'state.txt': 'broken' });
  expect(await fire('gate', { status: 'aborted', loop_count: 0 })).toEqual({});

  const blocked = await fire('gate', { status: 'completed', loop_count: 0 });
  expect(blocked).toEqual({ followup_message: expect.stringContaining('no such file') });
  expect(await fire('gate', { status: 'completed', loop_count: 0 }, 'claude')).toEqual(blocked);
  await fire('dirty', { prompt: blocked.followup_message, attachments: [] });
  repo.write({ 'state.txt': 'mended' });
  expect(await fire('gate', { status: 'completed', loop_count: 1 })).toEqual({});
  expect(repo.runs()).toBe(2);
});

test('an unchanged green gate starts no git and no tool, and loads no validator', async () => {
  const repo = install(await hooked());
  const { checks } = repo.json('checkride.config.json');
  repo.write({ 'checkride.config.json': { checks: { ...checks, probe: { ...checks.probe, inputs: ['state.txt'] } } } });
  repo.commit();
  const spy = spyOnLoading();
  const env = { HOME: project().dir, ...spy.env };
  const loadsHeavyCode = async (session: string) => {
    expect(await fireEntry(repo, 'claude', 'gate', { session_id: session }, env)).toEqual({});
    return /ZodError|ExecaError/.test(spy.take());
  };
  expect(await loadsHeavyCode('first')).toBe(true);
  await loadsHeavyCode('settles');
  expect(await loadsHeavyCode('third')).toBe(false);
  expect(repo.runs()).toBe(1);
});

test("the hooks know tools' leftovers, configs and suppressions without loading the registry", async () => {
  const repo = install(await hooked({ 'a.ts': 'export {};\n', 'knip.ts': 'export default {};\n' }));
  const spy = spyOnLoading();
  const env = { HOME: project().dir, ...spy.env };
  const loadsRegistry = () => spy.take().includes('Lint rules (ESLint)');
  const guard = async () => (await repo.run([process.execPath, BIN, 'guard', '--base', 'HEAD'], { env })).stderr;

  await fireEntry(repo, 'claude', 'dirty', {}, env);
  repo.write({ 'a.ts': '// oxlint-disable-next-line\nexport {};\n' });
  expect(await guard()).toContain('new suppression: oxlint-disable-next-line');
  expect(loadsRegistry()).toBe(false);
  repo.write({ 'knip.ts': "export default { ignore: ['a.ts'] };\n" });
  expect(await guard()).toContain('ignore now holds "a.ts"');
  expect(loadsRegistry()).toBe(true);
});
