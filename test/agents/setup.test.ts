import fs from 'node:fs';

import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import { CLIENTS } from '../../src/agents/clients/all.ts';
import { addAgentFiles, addHooks, refreshHooks, removeHooks } from '../../src/agents/install/setup.ts';
import { HARNESS_NAMES, HOOK_NAMES } from '../../src/agents/names.ts';
import { Draft } from '../../src/project/draft.ts';
import { project } from '../support/project.ts';

const PACKAGE = { 'package.json': { scripts: { check: 'checkride' } } };
const EVERY_CLIENT = ['--harness', HARNESS_NAMES.join(',')];
const SETTINGS = '.claude/settings.json';
const oneLine = (text: string) => text.replaceAll('\n', ' ');

describe('the stanza', () => {
  test('a second run changes nothing, and a dry run writes nothing', async () => {
    const repo = project(PACKAGE).commit();
    expect((await repo.cli(['agent-setup', '--dry-run'])).stderr).toContain('+## Definition of done');
    expect(repo.git('status', '--porcelain')).toBe('');
    expect((await repo.cli(['agent-setup', ...EVERY_CLIENT])).stderr).toContain('trust them');
    expect((await repo.cli(['agent-setup'])).stderr).toBe('Nothing to change.\n');
    expect(repo.read('CLAUDE.md')).toContain('\n@AGENTS.md\n');
    expect(repo.read('GEMINI.md')).toContain('\n@./AGENTS.md\n');
  });

  test.each([
    [{ ...PACKAGE, 'pnpm-lock.yaml': '' }, '`pnpm check` exits 0', '`pnpm check --changed`'],
    [PACKAGE, '`npm run check` exits 0', '`npm run check -- --changed`'],
    [{ ...PACKAGE, 'yarn.lock': '' }, '`yarn run check` exits 0', '`yarn run check fix`'],
    [
      { 'package.json': { scripts: { check: 'svelte-check' } }, 'pnpm-lock.yaml': '' },
      '`pnpm exec checkride` exits 0',
      '`pnpm exec checkride triage`',
    ],
    [
      { 'package.json': { scripts: { check: 'checkride --strict' } } },
      '`npm run check` exits 0',
      '`node_modules/.bin/checkride fix`',
    ],
    [{ 'go.mod': '', 'mise.toml': '[tools]\n"npm:checkride" = "1"\n' }, '`mise exec -- checkride` exits 0', 'fix`'],
    [{ 'go.mod': '' }, '`checkride` exits 0', '`checkride fix`'],
  ])("spells the repository's own command: %#", async (files, full, narrow) => {
    const repo = project(files);
    await repo.cli(['agent-setup', '--no-hook']);
    expect(oneLine(repo.read('AGENTS.md'))).toContain(full);
    expect(oneLine(repo.read('AGENTS.md'))).toContain(narrow);
    expect(repo.has(SETTINGS)).toBe(false);
  });

  test('an edited one is exit 2 with nothing written, unless forced', async () => {
    const repo = project({ ...PACKAGE, 'AGENTS.md': '# Ours\n\nBe kind.' });
    await repo.cli(['agent-setup', '--no-hook']);
    const written = `${repo.read('AGENTS.md')}\nAfter.\n`;
    expect(written).toMatch(/^# Ours\n\nBe kind\.\n\n<!-- checkride:begin hash=\d+ -->\n/);
    repo.write({ 'AGENTS.md': written.replace('exits 0', 'feels right') }).commit();

    const refused = await repo.cli(['agent-setup']);
    expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('--force') });
    expect(repo.git('status', '--porcelain')).toBe('');
    expect((await repo.cli(['agent-setup', '--force'])).exitCode).toBe(0);
    expect(repo.read('AGENTS.md')).toBe(written);
  });

  test.each([
    ['CRLF and a byte order mark', (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['other wrapping', (text: string) => text.replaceAll(/(?<=[a-z,])\n(?=[a-z])/g, ' ')],
  ])('%s is no edit', async (_, save) => {
    const repo = project(PACKAGE);
    await repo.cli(['agent-setup']);
    repo.write({ 'AGENTS.md': save(repo.read('AGENTS.md')) });
    expect((await repo.cli(['agent-setup'])).stderr).toBe('Nothing to change.\n');
  });

  test("a refresh keeps the file's line ends, and the paragraphs that init added", async () => {
    const repo = project({ ...PACKAGE, 'AGENTS.md': '# Ours\r\n' });
    const draft = new Draft(repo.dir);
    addAgentFiles(draft, { packageManager: 'npm', notes: ['Import only through `index.ts`.'], holdGate: true });
    expect(draft.read(SETTINGS)).not.toContain('Stop');
    repo.write({ 'AGENTS.md': draft.read('AGENTS.md') ?? '', 'pnpm-lock.yaml': '' });
    await repo.cli(['agent-setup']);
    expect(repo.read('AGENTS.md')).toMatch(/`pnpm check`[^]*Import only through/);
    expect(repo.read('AGENTS.md')).not.toMatch(/[^\r]\n/);
  });

  test('a lost marker is refused, even with --force', async () => {
    const repo = project({ ...PACKAGE, 'AGENTS.md': '<!-- checkride:begin -->\nMine.\n' });
    expect(await repo.cli(['agent-setup', '--force'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('markers'),
    });
  });

  test('a CLAUDE.md that links to AGENTS.md stays a link, and does not import itself', async () => {
    const repo = project({ ...PACKAGE, 'AGENTS.md': '# Ours\n' });
    fs.symlinkSync('AGENTS.md', repo.path('CLAUDE.md'));
    await repo.cli(['agent-setup']);
    expect(fs.lstatSync(repo.path('CLAUDE.md')).isSymbolicLink()).toBe(true);
    expect(repo.read('CLAUDE.md')).not.toContain('@AGENTS.md');
  });
});

describe('hook entries', () => {
  test('Claude Code is always set up, and the others when detected or named', async () => {
    const present = (repo: ReturnType<typeof project>) =>
      HARNESS_NAMES.filter((name) => repo.has(CLIENTS[name].settings.path));
    const detected = project({ ...PACKAGE, '.cursor/rules/a.mdc': '', 'GEMINI.md': '# Mine\n' });
    await detected.cli(['hooks', 'add']);
    expect(present(detected)).toEqual(['claude', 'cursor', 'gemini']);
    const named = project({ ...PACKAGE, 'src/a.ts': '' });
    await named.cli(['hooks', 'add', 'gate,dirty', '--harness', 'codex'], { cwd: 'src' });
    expect(present(named)).toEqual(['claude', 'codex']);
    expect(Object.keys(named.json(SETTINGS).hooks)).toEqual(['Stop', 'UserPromptSubmit']);
  });

  test('below the git root it says what Copilot needs', async () => {
    const repo = project({ 'app/package.json': {} }).commit();
    expect((await repo.cli(['hooks', 'add', '--harness', 'copilot'], { cwd: 'app' })).stderr).toContain('"cwd": "app"');
    expect((await project(PACKAGE).commit().cli(['hooks', 'add', '--harness', 'copilot'])).stderr).not.toContain('cwd');
  });

  test('removing them leaves no file of ours', async () => {
    const repo = project(PACKAGE);
    await repo.cli(['hooks', 'add', ...EVERY_CLIENT]);
    await repo.cli(['hooks', 'remove', 'gate']);
    expect(repo.has('.checkride/hook.sh')).toBe(true);
    await repo.cli(['hooks', 'remove']);
    expect(fs.readdirSync(repo.dir)).toEqual(['package.json']);
  });

  const THEIRS = { matcher: 'Bash', hooks: [{ type: 'command', command: 'echo "ünï"' }] };
  const settings = fc.constantFrom<object>(
    {},
    { hooks: {} },
    { version: 1 },
    { version: 1, hooks: { Stop: [], stop: [] } },
    { model: 'x', version: 1, hooks: { Stop: [THEIRS], PreToolUse: [THEIRS, THEIRS] }, permissions: { allow: ['a'] } },
    { version: 1, hooks: { stop: [{ command: 'mine' }], Other: [] } },
  );
  const styles = fc.constantFrom<(value: object) => string>(
    (value) => `${JSON.stringify(value, null, 2)}\n`,
    (value) => JSON.stringify(value),
    (value) => `\uFEFF${JSON.stringify(value, null, '\t').replaceAll('\n', '\r\n')}`,
    (value) => `// Mine.\n${JSON.stringify(value, null, 4)}\n`,
  );

  test("adding and removing ours, in any order, restores the user's file byte for byte", async () => {
    const root = project().dir;
    const order = fc.shuffledSubarray([...HOOK_NAMES], { minLength: 3 });
    const clients = fc.constantFrom(...HARNESS_NAMES);
    const property = fc.property(settings, styles, clients, order, order, (value, style, client, adding, removing) => {
      const draft = new Draft(root);
      const file = CLIENTS[client].settings.path;
      draft.write(file, style(value));
      for (const hook of adding) addHooks(draft, [hook], [client]);
      expect(draft.read(file)?.match(/hook\.sh\\" \w+ /g)).toHaveLength(3);
      for (const hook of removing) removeHooks(draft, [hook], [client]);
      expect(draft.read(file)).toBe(style(value));
    });
    await fc.assert(property, { seed: 7, numRuns: 400 });
  });

  test("a user's own timeout, and a handler they put beside ours, survive", async () => {
    const repo = project(PACKAGE);
    await repo.cli(['hooks', 'add', 'gate']);
    const edited = repo.json(SETTINGS);
    edited.hooks.Stop[0].hooks[0].timeout = 2000;
    edited.hooks.Stop[0].hooks.push({ type: 'command', command: 'say done' });
    repo.write({ [SETTINGS]: edited });
    expect((await repo.cli(['hooks', 'add', 'gate'])).stderr).toBe('Nothing to change.\n');
    await repo.cli(['hooks', 'remove']);
    expect(repo.json(SETTINGS)).toEqual({ hooks: { Stop: [{ hooks: [{ type: 'command', command: 'say done' }] }] } });
  });

  test('a refresh rewrites the entries that are there, and adds none', async () => {
    const repo = project(PACKAGE);
    await repo.cli(['hooks', 'add', 'protect']);
    const current = repo.read(SETTINGS);
    const draft = new Draft(repo.write({ [SETTINGS]: current.replace(' claude ', ' claude --old ') }).dir);
    refreshHooks(draft);
    expect(draft.read(SETTINGS)).toBe(current);
  });

  test("another client's broken settings do not stop a change to these", async () => {
    const repo = project({ ...PACKAGE, '.gemini/settings.json': '{ broken' });
    await repo.cli(['hooks', 'add', '--harness', 'claude']);
    expect((await repo.cli(['hooks', 'remove', '--harness', 'claude'])).exitCode).toBe(0);
    expect(repo.has(SETTINGS)).toBe(false);
  });

  test.each([
    [['hooks', 'add', 'gait'], {}, 'Did you mean "gate"?'],
    [['hooks', 'add', '--harness', 'amp'], {}, '--harness takes'],
    [['agent-setup', '--hook', 'gate', '--no-hook'], {}, 'contradict'],
    [['agent-setup'], { [SETTINGS]: '{ "hooks": ' }, '.claude/settings.json:1:'],
    [['agent-setup'], { [SETTINGS]: { hooks: { Stop: 'x' } } }, '"hooks.Stop" should be a list'],
  ])('%j is exit 2 with nothing written', async (args, files, message) => {
    const repo = project({ ...PACKAGE, ...files }).commit();
    expect(await repo.cli(args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
    expect(repo.git('status', '--porcelain')).toBe('');
  });
});

test('agent-setup mends an entry that ends in a comment, where it stands and with its notes', async () => {
  const handler = (command: string) => [{ hooks: [{ type: 'command', command, timeout: 7 }] }];
  const protect = 'sh "${CLAUDE_PROJECT_DIR:-.}/.checkride/hook.sh" protect claude || echo "{}"';
  const reminder = '/bin/node /here/dist/prosecheck-hook.js';
  const repo = project({
    '.claude/settings.json': { hooks: { PreToolUse: handler(`${protect} # cspell:ignore checkride; # keep:file`) } },
    '.claude/settings.local.json': { hooks: { SessionStart: handler(`${reminder} # keep:hooks`) } },
    '.codex/hooks.json': { hooks: { Stop: handler(`sh -c 'sh "$d/.checkride/hook.sh" gate codex ' # keep:file`) } },
  });
  const { stderr } = await repo.cli(['agent-setup', '--no-hook', '--harness', 'claude']);
  expect(stderr).toContain('Codex runs new or changed hooks only once you trust them');
  expect(repo.json('.claude/settings.json').hooks).toEqual({
    PreToolUse: handler(
      `sh -c '[ -f "$0" ] && command . "$0"; echo "{}"' "\${CLAUDE_PROJECT_DIR:-.}/.checkride/hook.sh" protect claude 'cspell:ignore checkride;' keep:file`,
    ),
  });
  expect(repo.json('.claude/settings.local.json').hooks).toEqual({ SessionStart: handler(`${reminder} keep:hooks`) });
  expect((await repo.cli(['agent-setup', '--no-hook'])).stderr).not.toContain('Codex');

  await repo.cli(['hooks', 'remove']);
  expect(['.claude/settings.json', '.codex/hooks.json'].map((file) => repo.json(file))).toEqual([{}, {}]);
});
