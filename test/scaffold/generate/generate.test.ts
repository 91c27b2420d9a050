import { describe, expect, it } from 'vitest';

import { runGenerate } from '../../../src/index.ts';
import { DOWN, ENTER, snapshot, terminal } from '../../support/init.ts';
import { type Files, project } from '../../support/project.ts';

async function created(...flags: string[]) {
  const place = project();
  await place.cli(['init', '--name', 'demo', '--runtime', 'checkride@1.2.3', ...flags]);
  return place;
}

async function grown(files: Files, ...args: string[]) {
  const place = project(files);
  const { exitCode, stderr } = await place.cli(['generate', ...args]);
  expect(exitCode, stderr).toBe(0);
  return place;
}

describe('generate', () => {
  it('lists what fits, and refuses what does not', async () => {
    const place = await created('--shape', 'hybrid');
    const listed = await place.cli(['generate']);
    expect(listed).toMatchObject({ exitCode: 0, stdout: '' });
    expect(listed.stderr.match(/(?<=^ {2})\w+/gm)).toEqual(['module', 'package', 'rule']);
    expect((await place.cli(['generate', 'app', 'web'])).stderr).toContain('takes module, package, rule, not "app"');
    expect((await project().cli(['generate'])).stderr).toContain('not in a TypeScript, Go or Rust project');
  });

  it('writes what --dry-run shows, and wires an app in', async () => {
    const place = await created('--shape', 'monorepo');
    const before = snapshot(place);
    const dry = await place.cli(['generate', 'app', 'web-qwzx', '--dry-run', '--json']);
    expect(snapshot(place)).toEqual(before);

    expect((await place.cli(['generate', 'app', 'web-qwzx', '--json'])).stdout).toBe(dry.stdout);
    const { files, next_steps } = JSON.parse(dry.stdout);
    const written = files.map((file: { path: string; contents: string }) => [
      file.path,
      Buffer.from(file.contents).toString('latin1'),
    ]);
    expect(snapshot(place)).toEqual({ ...before, ...Object.fromEntries(written) });
    expect(next_steps).toEqual(['pnpm install', 'pnpm check']);
    expect(place.json('apps/web-qwzx/package.json').scripts.build).toContain('tsconfig.build.json');
    expect(place.read('rules/ts/libs-never-import-apps.yml')).toContain('@demo/web-qwzx');
    expect(place.read('rules/ts/tsx/libs-never-import-apps.yml')).toContain('@demo/web-qwzx');
    expect(place.json('cspell.json').words).toContain('qwzx');
  });

  it('a TypeScript rule reads .tsx files too', async () => {
    const place = await created('--shape', 'flat');
    await place.cli(['generate', 'rule', 'null']);
    place.write({ 'src/a.ts': '<string>forbidden(1);\n', 'src/b.tsx': "<b>it's {forbidden(1)}</b>;\n" });
    const { stderr } = await place.link(['@ast-grep/cli']).cli(['--only', 'struct']);
    expect(stderr).toMatch(/a\.ts:1:9 null .*\n.*b\.tsx:1:10 null-tsx /);
  });

  it('refuses a bad or taken name, and writes nothing', async () => {
    const place = await created('--shape', 'monorepo');
    place.write({ 'rules/ts/mine.yml': 'id: first\n---\nid: second\n' });
    const before = snapshot(place);
    for (const [args, message] of [
      [['module'], 'needs a name'],
      [['module', '../up'], 'cannot be the name'],
      [['module', 'UserStore'], 'cannot be the name'],
      [['module', 'total'], 'already exists'],
      [['module', 'dist'], '.gitignore would hide'],
      [['module', 'a', '--in', 'rules'], 'Give --in one of apps/cli, libs/duration'],
      [['module', 'a', '--in', 'gone'], 'is not a directory'],
      [['lib', 'cli'], 'already names a package @demo/cli'],
      [['rule', 'second'], 'already has a rule second'],
      [['rule', 'a', 'b'], 'one too many'],
    ] as const) {
      const { exitCode, stderr } = await place.cli(['generate', ...args]);
      expect(stderr).toContain(message);
      expect(exitCode).toBe(2);
    }
    expect(snapshot(place)).toEqual(before);
  });

  it('puts a module in the package that the user is in, names or picks', async () => {
    const place = await created('--shape', 'monorepo');
    expect((await place.cli(['generate', 'module', 'one'])).stderr).toContain('It goes in apps/cli');
    await place.cli(['generate', 'module', 'two'], { cwd: 'libs/duration/src' });
    const { io } = terminal(place, { 'What to add': [ENTER], Name: ['x', ENTER], Where: [DOWN, ENTER] });
    expect((await runGenerate(io)).exitCode).toBe(0);
    expect(place.has('apps/cli/src/one/index.ts')).toBe(true);
    expect(place.read('libs/duration/src/index.ts')).toMatch(/'\.\/two\/index\.ts';\n.*'\.\/x\/index\.ts';\n$/);
  });
});

describe('in a repository that init did not create', () => {
  it("a module follows the project's import style and line ends", async () => {
    const manifest = { exports: './dist/index.js', devDependencies: { vitest: '5.0.0' } };
    const cspell = '\uFEFF{\r\n\t// Ours\r\n\t"words": ["mine"],\r\n}';
    const place = await grown(
      { 'package.json': manifest, 'src/index.ts': '// A\r\nexport {};', 'cspell.json': cspell },
      'module',
      'qwzx',
    );
    expect(place.read('src/index.ts')).toBe(
      "// A\r\nexport {};\r\nexport { describeQwzxModule } from './qwzx/index.js';\r\n",
    );
    expect(place.read('cspell.json')).toBe(cspell.replace('"mine"', '"mine", "qwzx"'));
  });

  it('a rule gets a place for its cases', async () => {
    const config = '# Ours\r\nruleDirs: [lint]\r\n';
    const place = await grown({ 'go.mod': 'module a.io/b\n', 'sgconfig.yml': config }, 'rule', 'null');
    expect(place.read('sgconfig.yml')).toBe(`${config}testConfigs:\r\n  - testDir: rule-tests\r\n`);
    expect(place.read('rule-tests/null-test.yml')).toContain("id: 'null'");
  });

  it.each([
    ['use ./one // first', 'use ./one // first\nuse ./two\n'],
    ['use (\r\n\t./one\r\n)\r\n// end\r\n', 'use (\r\n\t./one\r\n\t./two\r\n)\r\n// end\r\n'],
    ['use (\n  ./one\n  )\n\nreplace (\n)\n', 'use (\n  ./one\n\t./two\n  )\n\nreplace (\n)\n'],
  ])('a Go module joins the go.work %j', async (before, after) => {
    const place = await grown({ 'go.work': before, 'one/go.mod': 'module a.io/b/one/v2\n' }, 'module', 'two');
    expect(place.read('go.work')).toBe(after);
    expect(place.read('two/go.mod').trim()).toBe('module a.io/b/two');
  });

  it('a Go package goes where the user is, and a module starts a go.work', async () => {
    const place = await grown(
      { 'go.mod': 'module a.io/b\n\ngo 1.25\n', 'internal/a.go': '' },
      'package',
      'user-store',
      '--in',
      'internal',
    );
    expect(place.read('internal/userstore/userstore.go')).toContain('package userstore');
    expect((await place.cli(['generate', 'package', 'func'])).stderr).toContain('Go reserves "func"');
    await place.cli(['generate', 'module', 'tools']);
    expect(place.read('go.work')).toBe('go 1.25\n\nuse (\n\t.\n\t./tools\n)\n');
  });

  it.each([
    ['', 'pub mod m;\n'],
    ['/// Docs\npub fn f() {}\n', 'pub mod m;\n\n/// Docs\npub fn f() {}\n'],
    ['//! Top\r\n\r\nmod a;\r\npub mod z;\r\n', '//! Top\r\n\r\nmod a;\r\npub mod m;\r\npub mod z;\r\n'],
    ['//! Top', '//! Top\n\npub mod m;\n'],
    [
      '/*! Top */\n#![deny(\n  a,\n)]\n#[cfg(x)]\nmod a;\n',
      '/*! Top */\n#![deny(\n  a,\n)]\n\npub mod m;\n\n#[cfg(x)]\nmod a;\n',
    ],
  ])('a Rust module is declared in the lib.rs %j', async (before, after) => {
    const place = await grown({ 'Cargo.toml': '[package]\nname = "a"\n', 'src/lib.rs': before }, 'module', 'm');
    expect(place.read('src/lib.rs')).toBe(after);
  });

  it("a crate joins the workspace's lists, and inherits what it shares", async () => {
    const manifest =
      '[workspace]\nmembers = ["core"] # ours\n\n[workspace.package]\nedition = "2024"\n\n[workspace.dependencies]\n';
    const place = await grown(
      { 'Cargo.toml': manifest, 'core/Cargo.toml': '[package]\nname = "a-b"\n' },
      'crate',
      'two',
    );
    expect(place.read('Cargo.toml')).toBe(
      `${manifest.replace('["', '["crates/two", "')}two = { path = "crates/two" }\n`,
    );
    expect(place.read('crates/two/Cargo.toml')).toContain('version = "0.1.0"\nedition.workspace = true\n');
    expect((await place.cli(['generate', 'crate', 'a_b'])).stderr).toContain('already named a_b');
  });
});
