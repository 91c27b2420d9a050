import fs from 'node:fs';

import { expect, test, type TestContext } from 'vitest';

import { MISE_VERSIONS } from '../../generators/blocks/mise/versions.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import type { Files, Project } from '../../test/support/project.ts';
import { miseTools } from '../support/mise.ts';
import { mustRun } from '../support/provision.ts';
import { append, committed, expectGreen, expectRed, findingsOf } from './support.ts';

const manifest = (name: string, more = '') =>
  `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${more}`;
const PASSING = '#[test]\nfn works() {}\n';

const WORKSPACE = {
  'Cargo.toml': '[workspace]\nmembers = ["app", "base", "solo"]\ndefault-members = ["app"]\nresolver = "2"\n',
  'app/Cargo.toml': manifest('app', '[dependencies]\nbase = { path = "../base" }\n'),
  'app/src/main.rs': `fn main() {\n    base::one();\n}\n${PASSING}`,
  'base/Cargo.toml': manifest('base'),
  'base/src/lib.rs': 'pub fn one() {}\n',
  'solo/Cargo.toml': manifest('solo'),
  'solo/src/lib.rs': 'pub fn alone() {}\n',
};
const CRATE = { 'Cargo.toml': manifest('one'), 'src/lib.rs': 'pub fn one() {}\n' };

const needlessReturn = (name: string) => `pub fn ${name}() -> i32 {\n    return 1;\n}\n`;

async function rustProject(t: TestContext, files: Files, more: Record<string, string> = {}) {
  const place = committed(files, (await miseTools(t, { rust: MISE_VERSIONS.rust, ...more })).onPath);
  await mustRun(place, ['cargo', 'generate-lockfile', '--offline']);
  return place.commit();
}

test('a workspace with no config is detected, and a fault in its last member is found once', async (t) => {
  const place = await rustProject(t, { ...WORKSPACE, '.gitignore': '.check/\n' });
  place.remove('Cargo.lock').commit();
  expectGreen(await place.cli(['--strict']));
  expect(['types', 'format', 'lint', 'test'].map((name) => place.check(name).adapter)).toEqual([
    'cargo-check',
    'rustfmt',
    'clippy',
    'cargo-test',
  ]);
  expect(place.git('status', '--porcelain')).toBe('');

  append(place, 'solo/src/lib.rs', 'const _: i32 = "text";\n');
  expectRed(await place.cli(), 'solo/src/lib.rs:2 E0308');
  for (const slot of ['types', 'lint', 'test'])
    expect(findingsOf(place, slot)).toMatchObject([{ file: 'solo/src/lib.rs', line: 2 }]);
  expect(place.check('lint').reason).toContain('does not compile');
});

test('a target that is one member of a workspace names its findings from the root', async (t) => {
  const config = { targets: { solo: { lang: 'rust', root: 'solo', checks: { types: { args: [] } } } } };
  const place = await rustProject(t, {
    ...WORKSPACE,
    'solo/src/lib.rs': 'const _: i32 = "text";\n',
    'checkride.config.json': config,
  });
  expectRed(await place.cli(['--only', 'solo:types']), 'solo/src/lib.rs:1 E0308');
});

test('a clippy warning passes unless warnings are denied, and then all sixty are reported', async (t) => {
  const sixty = Array.from({ length: 60 }, (_, index) => needlessReturn(`f${index}`)).join('');
  const place = await rustProject(t, { ...CRATE, 'src/lib.rs': sixty });
  expectGreen(await place.cli(['--only', 'lint']));
  place.write({
    'checkride.config.json': { checks: { lint: { args: ['clippy', '--all-targets', '--', '-D', 'warnings'] } } },
  });
  expectRed(await place.cli(['--only', 'lint']), 'src/lib.rs:2 clippy::needless_return');
  expect(findingsOf(place, 'lint').filter(({ gates }) => gates)).toHaveLength(60);

  expectGreen(await place.cli(['fix']));
  expectGreen(await place.cli(['--only', 'lint,format']));
});

test('a grandfathered lint in a library does not hide a new one in what uses it', async (t) => {
  const denied = '#![deny(clippy::needless_return)]\n';
  const place = await rustProject(t, {
    ...WORKSPACE,
    'base/src/lib.rs': `${denied}pub fn one() {}\n${needlessReturn('old')}`,
  });
  expectGreen(await place.cli(['baseline', '--only', 'lint']));

  place.write({ 'app/src/main.rs': `fn main() {\n    let unused = 1;\n}\n${needlessReturn('warned')}` });
  expectGreen(await place.cli(['--only', 'lint']));
  place.write({ 'app/src/main.rs': `${denied}fn main() {}\n${needlessReturn('first')}${needlessReturn('second')}` });
  expectRed(
    await place.cli(['--only', 'lint']),
    'app/src/main.rs:4 clippy::needless_return',
    'app/src/main.rs:7 clippy::needless_return',
  );
});

test('a source that is replaced by an older file is compiled again', async (t) => {
  const place = await rustProject(t, { ...CRATE, 'backup.txt': 'const _: i32 = "text";\n' });
  expectGreen(await place.cli(['--only', 'types']));
  fs.renameSync(place.path('backup.txt'), place.path('src/lib.rs'));
  expectRed(await place.cli(['--only', 'types']), 'src/lib.rs:1 E0308');
});

test('a check writes no lockfile, downloads no crate, and passes no broken manifest', async (t) => {
  const config = { checks: { dead: 'cargo-machete' } };
  const place = await rustProject(t, { ...WORKSPACE, 'checkride.config.json': config }, { 'cargo-machete': '0.9.1' });
  append(place, 'solo/Cargo.toml', '[dependencies]\nbase = { path = "../base" }\n');
  expectRed(await place.cli(['--only', 'types,dead']), 'solo/Cargo.toml:6 unused-dependency');
  expect(place.check('types').reason).toMatch(/Cargo\.lock .* Run: cargo fetch/);
  expect(place.git('status', '--porcelain')).toBe(' M solo/Cargo.toml\n');

  append(place, 'solo/Cargo.toml', 'itoa = "1"\n');
  expectRed(await place.cli(['--only', 'types'], { env: { CARGO_HOME: place.path('../cargo') } }));
  expect(place.check('types').reason).toContain('not downloaded');

  place.write({ 'solo/Cargo.toml': `${manifest('solo')}[[\n` });
  expectRed(await place.cli(), 'solo/Cargo.toml:5 compile');
  expect(['types', 'format', 'lint', 'dead', 'test'].filter((slot) => place.check(slot).ok)).toEqual([]);
});

const RUNNERS: [string, Record<string, string>][] = [
  ['cargo-test', {}],
  ['nextest', { 'cargo-nextest': '0.9.132' }],
  ['nextest', { 'cargo-nextest': '0.9.100' }],
];

test.for(RUNNERS)('%s %o runs tests and doctests, and fails when there are none', async ([runner, tools], t) => {
  const config = { checks: { test: runner } };
  const place = await rustProject(t, { ...CRATE, 'checkride.config.json': config }, tools);
  const testWith = (source: string) => place.write({ 'src/lib.rs': source }).cli(['--only', 'test']);
  expectRed(await testWith('\n'));
  expect(place.check('test').reason).toContain('ran no tests');

  const doctest = (claim: boolean) => `/// \`\`\`\n/// assert!(${claim});\n/// \`\`\`\npub fn one() {}\n`;
  expectGreen(await testWith(doctest(true)));
  expectRed(await testWith(`${doctest(false)}${PASSING}`), 'src/lib.rs:1 failed-test');
  expectRed(await testWith(`${doctest(true)}#[test]\nfn wrong() {\n    assert_eq!(1, 2);\n}\n`));
  expect(findingsOf(place, 'test')).toMatchObject([
    { file: 'src/lib.rs', line: 7, message: expect.stringMatching(/^wrong: assertion/) },
  ]);

  place.remove('src/lib.rs').write({ 'src/main.rs': `fn main() {}\n${PASSING}` });
  expectGreen(await place.cli(['--only', 'test']));
});

test('--changed runs the changed members and those that depend on them', async (t) => {
  const place = await rustProject(t, WORKSPACE);
  const packagesOf = async (slot: string) => {
    await place.cli(['--only', slot, '--changed', '--base', 'HEAD', '--no-cache']);
    return place.check(slot).argv.filter((arg: string) => /^--(package|workspace)/.test(arg));
  };
  append(place, 'solo/src/lib.rs', '// More.\n');
  expect(await packagesOf('lint')).toEqual(['--package=solo@0.1.0']);
  expect(await packagesOf('test')).toEqual(['--workspace']);

  place.commit().write({ 'base/src/lib.rs': 'pub fn two() {}\n' });
  expect(await packagesOf('test')).toEqual(['--package=app@0.1.0', '--package=base@0.1.0']);
  expectRed(await place.cli(['--only', 'types', '--changed', '--base', 'HEAD']), 'app/src/main.rs:2 E0425');
  place.commit().write({ 'shared.txt': 'Any member may read this.\n' });
  expect(await packagesOf('types')).toEqual(['--workspace']);
});

test('the cache sees Markdown that a crate includes, which the formatter never reads', async (t) => {
  const source = 'const _: () = assert!(include_str!("../README.md").len() < 9);\n';
  const place = await rustProject(t, { ...CRATE, 'src/lib.rs': source, 'README.md': '# One\n' });
  expectGreen(await place.cli(['--only', 'types,format']));
  expectRed(
    await place.write({ 'README.md': '# Much longer\n' }).cli(['--only', 'types,format']),
    'src/lib.rs:1 E0080',
  );
  expect(place.check('format')).toMatchObject({ ok: true, cached: true });
  expectGreen(await place.cli(['--only', 'format', '--no-cache']));
});

test('a test that ends its process is no pass, though another binary passed', async (t) => {
  const exits = '#[test]\nfn exits() {\n    std::process::exit(0);\n}\n';
  const place = await rustProject(t, { ...CRATE, 'src/lib.rs': PASSING, 'tests/exits.rs': exits });
  expectRed(await place.cli(['--only', 'test']));
  expect(place.check('test').reason).toContain('ended its process');
});

test('cargo-deny leaves no lockfile behind', async (t) => {
  const files = { ...CRATE, 'deny.toml': '', 'checkride.config.json': { checks: { security: { args: ['bans'] } } } };
  const place = await rustProject(t, files, { 'cargo-deny': MISE_VERSIONS['cargo-deny'] });
  expectGreen(await place.remove('Cargo.lock').commit().cli(['--only', 'security']));
  expect(place.git('status', '--porcelain')).toBe('');
});

const isShort = (file: string) => `const _: () = assert!(include_str!("${file}").len() < 9);\n`;

/** Runs the check twice, to show that it is replayed. */
async function expectReplayed(place: Project, slot: string) {
  expectGreen(await place.cli(['--only', slot]));
  expectGreen(await place.cli(['--only', slot]));
  expect(place.check(slot).cached).toBe(true);
}

test.for(IS_LONG_RUN ? ['types', 'lint'] : ['types'])(
  '%s sees what a crate reads outside the tree',
  async (slot, t) => {
    const script = `fn main() {
    println!("cargo:rerun-if-changed=../settings");
    assert!(std::fs::read_to_string("../settings/deep/mode").unwrap() == "on");
}\n`;
    const outside = {
      '../a note.txt': 'Short.',
      '../settings/deep/mode': 'on',
      '../base/Cargo.toml': manifest('base'),
      '../base/src/lib.rs': 'mod inner;\npub use inner::one;\n',
      '../base/src/inner.rs': 'pub fn one() {}\n',
    };
    const place = await rustProject(t, {
      ...outside,
      'Cargo.toml': manifest('one-app', '[dependencies]\nbase = { path = "../base" }\n'),
      'build.rs': script,
      'src/lib.rs': `pub use base::one;\n${isShort('../../a note.txt')}`,
    });
    const faults: Files = {
      '../a note.txt': 'Much too long.',
      '../settings/deep/mode': 'off',
      '../base/src/inner.rs': '',
      '../base/Cargo.toml': manifest('other'),
      '../base/build.rs': 'fn main() { panic!() }\n',
    };
    for (const [file, fault] of Object.entries(faults)) {
      await expectReplayed(place, slot);
      expectRed(await place.write({ [file]: fault }).cli(['--only', slot]));
      place.remove(file).write(Object.fromEntries(Object.entries(outside).filter(([name]) => name === file)));
    }
    await expectReplayed(place, slot);
  },
);
