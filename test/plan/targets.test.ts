import { describe, expect, test } from 'vitest';

import { type Files, project } from '../support/project.ts';

const GO_PART = { 'api/go.mod': 'module example.com/api\n', 'api/main.go': 'package main\n' };
const ADD_API = ['target', 'add', 'api', '--lang', 'go', '--root', 'api'];

describe('target add', () => {
  test('keeps every other byte of the config, and a second run changes nothing', async () => {
    const before = '\uFEFF{\r\n\t// Slow machines.\r\n\t"timeout": 900\r\n}';
    const place = project({ ...GO_PART, 'checkride.config.json': before });
    expect((await place.cli(ADD_API)).exitCode).toBe(0);
    const after = before.replace(
      '900',
      '900,\r\n\t"targets": {\r\n\t\t"api": {\r\n\t\t\t"lang": "go",\r\n\t\t\t"root": "api"\r\n\t\t}\r\n\t}',
    );
    expect(place.read('checkride.config.json')).toBe(after);
    expect(await place.cli(ADD_API)).toMatchObject({ exitCode: 0, stderr: 'Nothing to change.\n' });
  });

  test("from inside the target, writes the repository's config, and says what the root now needs", async () => {
    const place = project({ ...GO_PART, 'package.json': {} }).commit();
    const add = (...flags: string[]) => place.cli(['target', 'add', 'api', '--lang', 'go', ...flags], { cwd: 'api' });
    expect((await add('--dry-run')).stderr).toContain('"root": "api"');
    expect(place.git('status', '--porcelain', '--ignored')).toBe('');
    expect((await add()).stderr).toContain('checkride target add ts --lang ts --root .');
    expect(place.json('checkride.config.json')).toEqual({ targets: { api: { lang: 'go', root: 'api' } } });
  });

  test.for([
    ['--lang go', 'needs a name'],
    ['a b --lang go', 'one too many'],
    ['web', 'needs --lang'],
    ['web --lang java', 'java'],
    ['lint --lang ts', 'cannot name a target'],
    ['a:b --lang ts', 'cannot name a target'],
    ['web --lang ts --root gone', 'not a directory'],
    ['web --lang ts --root ..', 'not a directory'],
    ['web --lang rust --root api', 'has no Cargo.toml'],
    ['API --lang ts', 'already has the target "api"'],
    ['other --lang go --root ./api/', 'already has the target "api"'],
  ])('refuses "%s"', async ([words, cause]) => {
    const config = '{ "targets": { "api": { "lang": "go", "root": "api" } } }';
    const place = project({ ...GO_PART, 'checkride.config.json': config });
    expect(await place.cli(['target', 'add', ...words.split(' ')])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(cause),
    });
    expect(place.read('checkride.config.json')).toBe(config);
  });
});

async function unclaimedIn(config: object, files: Files) {
  const place = project({ 'checkride.config.json': config, ...files });
  const { exitCode } = await place.cli(['--only', 'unclaimed']);
  const found = place.json('.check/unclaimed.json').findings.map(({ file }: { file: string }) => file);
  expect(exitCode).toBe(found.length > 0 ? 1 : 0);
  return found;
}

const empty = (...files: string[]) => Object.fromEntries(files.map((file) => [file, '']));

describe('unclaimed', () => {
  test('names sources outside every target, excluded from one, or of another language', async () => {
    const config = { targets: { api: { lang: 'go', root: 'api', exclude: ['old'] } }, unclaimed: { ignore: ['docs'] } };
    const strays = ['api/page.ts', 'api/old/a.go', 'api2/é.go'];
    const aside = empty('docs/sample.rs', 'api/testdata/a.py', 'notes.txt', '.checkride/hook.sh', 'built/a.js');
    expect(await unclaimedIn(config, { ...GO_PART, ...empty(...strays), ...aside, '.gitignore': 'built' })).toEqual(
      strays,
    );
  });

  test.for(['use ./a\nuse "./b c"\n', '\uFEFFgo 1.23\r\n\r\nuse (\r\n\t./a// first\r\n\t`./b c`\r\n\t// ./left\r\n)'])(
    'names a Go module that go.work leaves out: %j',
    async (work) => {
      const files = empty(
        'a/go.mod',
        'a/a.go',
        'b c/go.mod',
        'b c/b.go',
        'left/go.mod',
        'left/c.go',
        'a/inner/go.mod',
        'a/inner/d.go',
      );
      expect(await unclaimedIn({ targets: { app: { lang: 'go' } } }, { ...files, 'go.work': work })).toEqual([
        'a/inner/d.go',
        'left/c.go',
      ]);
    },
  );

  test('names a crate that is neither a member nor a path dependency of one', async () => {
    const crates = ['crates/a', 'crates/old', 'helper', 'left'].flatMap((name) => [
      `${name}/Cargo.toml`,
      `${name}/src/lib.rs`,
    ]);
    const files = {
      ...empty(...crates),
      'Cargo.toml': '[workspace]\nmembers = ["crates/*"]\nexclude = ["crates/old"]\n',
      'crates/a/Cargo.toml': '[target."cfg(unix)".dev-dependencies]\nhelper.path = "../../helper"\n',
    };
    expect(await unclaimedIn({ targets: { app: { lang: 'rust' } } }, files)).toEqual([
      'crates/old/src/lib.rs',
      'left/src/lib.rs',
    ]);
  });
});
