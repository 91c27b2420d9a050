import path from 'node:path';

import { expect, test, type TestContext } from 'vitest';
import which from 'which';

import { MISE_VERSIONS } from '../../generators/blocks/mise/versions.ts';
import { type Files, project } from '../../test/support/project.ts';
import { generatedMiseProject, MISE_CHECK } from '../support/languages.ts';
import { miseTools } from '../support/mise.ts';
import { mustRun } from '../support/provision.ts';
import { committed, expectGreen, expectRed } from './support.ts';

const [NEWER, OLDER] = ['1.47.0', '1.35.5'];
const pins = (version: string, more = '') => `[tools]\ntypos = "${version}"\n${more}`;

/** Programs that pass, and leave a trace beside themselves. */
function decoys(...names: string[]) {
  return project(Object.fromEntries(names.map((name) => [name, '#!/bin/sh\ntouch "${0%/*}/ran"\n'])));
}

async function pinnedProject(t: TestContext, files: Files) {
  await miseTools(t, { typos: OLDER });
  const { env } = await miseTools(t, { typos: NEWER });
  const decoy = decoys('typos');
  const place = committed({ 'typos.toml': '', ...files }, { ...env, PATH: `${decoy.dir}:${env.PATH}` });
  return { place, decoy, spell: (...flags: string[]) => place.cli(['--only', 'spell', ...flags]) };
}

test('a pin that is not installed fails by name, and a decoy on PATH never runs', async (t) => {
  const place = await generatedMiseProject(t, 'go', 'module');
  const decoy = decoys('golangci-lint');
  place.write({ 'mise.toml': place.read('mise.toml').replace(MISE_VERSIONS['golangci-lint'], '2.11.4') });
  const env = { PATH: `${decoy.dir}:${place.env.PATH}` };
  for (const command of [['--only', 'lint'], ['doctor']]) {
    const result = await place.run([...MISE_CHECK, ...command], { env });
    expect(result.exitCode).toBe(1);
    expect(result.stderr).toMatch(/mise\.toml pins golangci-lint 2\.11\.4[^]*mise install golangci-lint@2\.11\.4/);
  }
  expect(decoy.has('ran')).toBe(false);
  expect(place.check('app:lint')).toMatchObject({ ok: false, exit_code: -1 });
});

const SPELLINGS: [string, string][] = [
  ['mise.toml', `\uFEFF# Tools\r\n[tools]\r\ntypos = { version = "${OLDER}" }`],
  ['.config/mise/conf.d/tools.toml', pins('1.35')],
  ['.tool-versions', `typos\t${OLDER} # why\n`],
  ['.mise.toml', `[tools]\ntypos = ["${OLDER}", "${NEWER}"]\n[env]\nUNTRUSTED = "1"\n`],
];

test.for(SPELLINGS)('%s pins a tool, with no trust step', async ([file, text], t) => {
  const { place, decoy, spell } = await pinnedProject(t, { [file]: text });
  expectGreen(await spell());
  expect(place.check('spell')).toMatchObject({ pin_source: 'mise', tool_version: OLDER });
  expect(decoy.has('ran')).toBe(false);
});

test('an ignored local file wins, and a version that mise cannot resolve is no way to PATH', async (t) => {
  const { place, decoy, spell } = await pinnedProject(t, {
    'mise.toml': pins(OLDER),
    '.gitignore': '.check\nmise.local.toml\n',
  });
  await spell();
  place.write({ 'mise.local.toml': pins(NEWER) });
  expectGreen(await spell());
  expect(place.check('spell').tool_version).toBe(NEWER);
  place.write({ 'mise.local.toml': pins('prefix:9') });
  expectRed(await spell());
  expect(decoy.has('ran')).toBe(false);
});

test('installing the missing pin is enough for the next run', async (t) => {
  const { place, spell } = await pinnedProject(t, { 'mise.toml': pins(NEWER) });
  const installed = path.join(place.env.MISE_DATA_DIR ?? '', 'installs/typos', NEWER);
  place.env.MISE_DATA_DIR = place.path('../mise');
  expectRed(await spell());
  await mustRun(place, ['mise', 'link', `typos@${NEWER}`, installed]);
  expectGreen(await spell());
});

test("--pins wins over the repository's files, which mise never reads", async (t) => {
  const { place, spell } = await pinnedProject(t, { 'mise.toml': 'not = [toml', '../reviewer.toml': pins(OLDER) });
  expectGreen(await spell('--pins', '../reviewer.toml'));
  expect(place.check('spell')).toMatchObject({ pin_source: 'override', tool_version: OLDER });
  const missing = await place
    .write({ '../reviewer.toml': pins('1.44.0') })
    .cli(['doctor', '--pins', '../reviewer.toml']);
  expect(missing.stderr).toContain('mise install typos@1.44.0');
});

test('a static-only run evaluates nothing in a mise file, even a trusted one', async (t) => {
  const command = `{{ exec(command='touch ran; echo ${OLDER}') }}`;
  const { place, spell } = await pinnedProject(t, {
    'mise.toml': pins(OLDER, `go = "${command}"\n[env]\nX = "${command}"\n`),
  });
  place.env.MISE_TRUSTED_CONFIG_PATHS = place.dir;
  expectGreen(await spell('--static-only'));
  expect(place.check('spell')).toMatchObject({ pin_source: 'mise', tool_version: OLDER });

  place.write({ 'own/bin/typos': '#!/bin/sh\ntouch ran\n' });
  for (const version of ['path:./own', command]) {
    place.write({ 'mise.toml': pins(version) });
    for (const flags of [[], ['--pins', 'mise.toml']])
      expect((await spell('--static-only', ...flags)).stderr).toContain('plain version');
  }
  expect(place.has('ran')).toBe(false);

  expectGreen(await spell());
  expect([place.has('ran'), place.check('spell').tool_version]).toEqual([true, OLDER]);
});

test("a shim of mise on PATH obeys none of the repository's files under --pins", async (t) => {
  const files = {
    'mise.toml': pins(NEWER, `[env]\nX = "{{ exec(command='touch ran') }}"\n`),
    '../reviewer.toml': '',
    '../global.toml': pins(OLDER),
  };
  const { place, spell } = await pinnedProject(t, { ...files, 'a.txt': '' });
  const shims = path.join(place.env.MISE_DATA_DIR ?? '', 'shims');
  Object.assign(place.env, {
    PATH: `${shims}:${place.env.PATH}`,
    MISE_TRUSTED_CONFIG_PATHS: place.dir,
    MISE_GLOBAL_CONFIG_FILE: place.path('../global.toml'),
  });
  place.write({ 'checkride.config.json': { checks: { version: { command: 'typos', args: ['--version'] } } } });
  expectGreen(await spell('--only', 'version', '--pins', '../reviewer.toml'));
  expect(place.read('.check/version.stdout.txt')).toContain(OLDER);
  expect([place.check('spell').pin_source, place.has('ran')]).toEqual(['path', false]);
});

test('rust-toolchain.toml comes before mise, and never falls through to it', async (t) => {
  const { env, bins } = await miseTools(t, { rust: MISE_VERSIONS.rust });
  const rustup = which.sync('rustup', { nothrow: true });
  t.skip(rustup === null, 'rustup is on neither npm nor conda-forge. Install it from https://rustup.rs.');
  const files = {
    'Cargo.toml': '[package]\nname = "one"\nedition = "2021"\n',
    'src/lib.rs': '\n',
    'mise.toml': `[tools]\nrust = "${MISE_VERSIONS.rust}"\n`,
  };
  const place = committed(
    { ...files, 'rust-toolchain.toml': '[toolchain]\nchannel = "linked"\n' },
    { ...env, PATH: `${env.PATH}:${path.dirname(rustup ?? '')}` },
  );
  place.env.RUSTUP_HOME = place.path('../rustup');
  const missing = await place.cli(['--only', 'format']);
  expectRed(missing);
  expect(missing.stderr).toMatch(/rust-toolchain\.toml pins Rust linked[^]*rustup toolchain install linked/);

  await mustRun(place, ['rustup', 'toolchain', 'link', 'linked', path.dirname(bins.rust)]);
  expectGreen(await place.cli(['--only', 'format']));
  expect(place.check('format')).toMatchObject({ pin_source: 'rust-toolchain', tool_version: MISE_VERSIONS.rust });
});
