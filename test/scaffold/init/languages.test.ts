import fs from 'node:fs';
import path from 'node:path';

import { describe, expect, test } from 'vitest';

import { parseToml } from '../../../src/lib/formats/toml.ts';
import { VERSION } from '../../../src/model/build.ts';
import { project, Project, tempDir } from '../../support/project.ts';

async function created(flags: string[], directory = 'demo') {
  const place = new Project(tempDir(directory));
  const result = await place.cli(['init', ...flags]);
  expect(result.exitCode, result.stderr).toBe(0);
  return place;
}

test.for([
  ['go', 'module'],
  ['go', 'workspace'],
  ['rust', 'crate'],
  ['rust', 'workspace'],
])('a %s %s names every default slot, and pins exact versions', async ([lang, shape]) => {
  const place = await created(['--lang', lang, '--shape', shape]);
  const config = place.json('checkride.config.json');
  expect(config).toMatchObject({
    requirePins: true,
    targets: { app: { lang } },
    checks: { docs: 'rumdl', links: 'links', spell: 'typos' },
  });
  expect(Object.keys(config.targets.app.checks)).toEqual([
    'types',
    'format',
    'lint',
    'struct',
    'dead',
    'test',
    ...(lang === 'go' ? ['tidy'] : []),
  ]);
  const versions = Object.values(Object(parseToml(place.read('mise.toml'), 'mise.toml').tools)).map(
    (pin) => Object(pin).version ?? pin,
  );
  expect(versions.filter((version) => !/^\d+\.\d+\.\d+$/.test(version))).toEqual([]);
  expect(place.read('.github/workflows/check.yml')).toContain('mise exec -- checkride --strict');
});

test('--module names every module of a workspace', async () => {
  const place = await created(['--lang', 'go', '--shape', 'workspace', '--module', 'github.com/Acme/x']);
  expect(place.read('apps/cli/go.mod')).toMatch(
    /^module github.com\/Acme\/x\/apps\/cli\n[^]*require github.com\/Acme\/x\/libs\/slug/,
  );
});

test('a directory whose name the language reserves still makes a project', async () => {
  expect((await created(['--lang', 'rust'], '2048')).read('Cargo.toml')).toContain('name = "app-2048"');
  expect((await created(['--lang', 'go'], 'vendor')).has('cmd/app-vendor/main.go')).toBe(true);
});

test.for([
  ['go', '--name', '../up'],
  ['go', '--name', 'testdata'],
  ['go', '--module', 'fmt'],
  ['go', '--module', 'https://example.com/x'],
  ['go', '--module', 'example.com/x"\nreplace'],
  ['rust', '--name', 'self'],
  ['rust', '--name', 'My Tool'],
])('%s refuses %s %j, and writes nothing', async ([lang, flag, value]) => {
  const place = project();
  expect(await place.cli(['init', '--lang', lang, flag, value])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(flag),
  });
  expect(fs.readdirSync(place.dir)).toEqual([]);
});

describe('the launcher', () => {
  const VERSION_LINE = { exitCode: 0, stdout: expect.stringContaining(VERSION) };
  const launch = (place: Project, env: Record<string, string>) =>
    place.run(['../.checkride/bin/checkride', '--version'], { cwd: 'rules', env });

  test('survives common git settings, and unpacks once when several start together', async () => {
    const origin = await created(['--lang', 'go'], "Ada's project");
    origin.write({ '.gitignore': 'bin/\ncheckride\n*.tgz\n' }).commit();
    const clone = new Project(tempDir('a clone'));
    clone.git('clone', '--quiet', '--config', 'core.autocrlf=true', origin.dir, '.');
    const env = { XDG_CACHE_HOME: tempDir('a cache') };
    expect(await Promise.all([1, 2, 3].map(() => launch(clone, env)))).toMatchObject([
      VERSION_LINE,
      VERSION_LINE,
      VERSION_LINE,
    ]);
    const [unpacked] = fs.readdirSync(path.join(env.XDG_CACHE_HOME, 'checkride'));
    expect(fs.readdirSync(path.join(env.XDG_CACHE_HOME, 'checkride', unpacked))).toEqual(['package']);
    expect(clone.git('status', '--porcelain', '--ignored')).toBe('');
  });

  test('needs no writable home, and explains a damaged tarball', async () => {
    const place = await created(['--lang', 'rust']);
    expect(await launch(place, { XDG_CACHE_HOME: '/dev/null/cache', TMPDIR: tempDir() })).toMatchObject(VERSION_LINE);
    const tarball = fs.readdirSync(place.path('.checkride')).find((name) => name.endsWith('.tgz'));
    fs.truncateSync(place.path(`.checkride/${tarball}`), 1000);
    expect(await launch(place, { XDG_CACHE_HOME: tempDir() })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('Restore it from git'),
    });
  });
});
