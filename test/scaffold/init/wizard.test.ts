import fs from 'node:fs';

import { describe, expect, it } from 'vitest';

import { runInit } from '../../../src/index.ts';
import { until } from '../../support/checks.ts';
import { expectExit } from '../../support/exit.ts';
import { CTRL_C, DOWN, ENTER, snapshot, terminal } from '../../support/init.ts';
import { cleanEnv, Project, project } from '../../support/project.ts';

/** Pinning a published build spares packing this one. */
const runtime = '@acme/checkride@1.2.3';
const QUICK = ['--runtime', runtime];
const ANSWERED = { runtime, add: [], harness: [], install: false };
const MANIFEST = '.checkride/manifest.json';

describe('the wizard', () => {
  it('asks for what is open, and refuses a bad name on the spot', async () => {
    const place = project();
    const { io, screen } = terminal(place, {
      Language: [ENTER],
      Shape: [DOWN, ENTER],
      Kind: [DOWN, ENTER],
      Name: ['x', '!', ENTER],
      'cannot be': ['\u007F', 'y', ENTER],
      'Package manager': [DOWN, ENTER],
      'Add-ons': [DOWN, DOWN, ' ', DOWN, ' ', ENTER],
      Agents: [' ', ENTER],
      Install: ['n'],
    });
    expect((await runInit({ ...io, runtime })).exitCode, screen.text).toBe(0);
    expect(place.json(MANIFEST).answers).toMatchObject({ shape: 'monorepo', kind: 'api', name: 'xy', pm: 'npm' });
    const files = [
      '.github/dependabot.yml',
      '.vscode/settings.json',
      '.cursor/hooks.json',
      '.githooks',
      'node_modules',
    ];
    expect(files.map((file) => place.has(file))).toEqual([true, true, true, false, false]);
    expect(screen.text.slice(screen.text.indexOf('A new project')).split('\n').length).toBeLessThan(24);
  });

  it('leaves alone the project that another init made while it waited for an answer', async () => {
    const place = project();
    const { io, screen } = terminal(place, {});
    const waiting = runInit({ ...io, ...ANSWERED, shape: 'module', name: 'tool' });
    await until(() => screen.text.includes('Module path'));
    await place.cli(['init', ...QUICK, '--shape', 'module', '--name', 'tool']);
    const made = snapshot(place);
    io.stdin.write(ENTER);
    expect(await waiting).toEqual({ exitCode: 2, error: expect.stringContaining('Run the command again') });
    expect(snapshot(place)).toEqual(made);
  });

  it('asks nothing that a flag answers or implies', async () => {
    const place = project();
    const { io, screen } = terminal(place, { 'Module path': [ENTER] });
    await runInit({ ...io, ...ANSWERED, shape: 'module', name: 'tool' });
    expect(screen.text).not.toMatch(/Language|Shape|Name|Kind|Package manager|Add-ons|Agents|Install,/);
    expect(place.json(MANIFEST).answers).toMatchObject({ lang: 'go', module: 'example.com/tool' });
  });

  it.each([{ yes: true }, { env: cleanEnv({ CI: 'true' }) }])('stays out of the way (%#)', async (options) => {
    const { io, screen } = terminal(project(), {});
    expect((await runInit({ ...io, runtime, ...options })).exitCode).toBe(0);
    expect(screen.text).not.toContain('Language');
  });

  it('writes nothing after Ctrl-C or a signal', async () => {
    const place = project();
    expect((await runInit(terminal(place, { Language: [CTRL_C] }).io)).exitCode).toBe(130);
    expect((await runInit({ ...terminal(place, {}).io, signal: AbortSignal.timeout(50) })).exitCode).toBe(130);
    expect(fs.readdirSync(place.dir)).toEqual([]);
  });
});

describe('in a folder of clones', () => {
  function folderOfClones() {
    const folder = project({ 'shop/package.json': {}, 'notes.txt': 'Mine\n' });
    new Project(folder.path('shop')).commit();
    return folder;
  }

  it('init writes nothing unless it is given a directory', async () => {
    const folder = folderOfClones();
    const before = snapshot(folder);
    expect(expectExit(await folder.cli(['init', ...QUICK]), 2)).toContain('holds others, such as shop');
    expect(snapshot(folder)).toEqual(before);
    expectExit(await folder.cli(['init', '.', '--dry-run', ...QUICK]), 0);
  });

  it('the wizard asks for the directory, and refuses a file', async () => {
    const folder = folderOfClones();
    const erase = Array.from('notes.txt', () => '\u007F');
    const { io, screen } = terminal(folder, {
      Directory: [...'notes.txt'.split(''), ENTER],
      'is a file': [...erase, 'b', ENTER],
    });
    const answers = { ...ANSWERED, shape: 'crate', name: 'tool' };
    expect((await runInit({ ...io, ...answers })).exitCode, screen.text).toBe(0);
    expect(fs.readdirSync(folder.dir)).toEqual(['b', 'notes.txt', 'shop']);
  });
});
