import path from 'node:path';

import { expect, test } from 'vitest';

import { type Files, project } from '../support/project.ts';

const DECOY = '#!/bin/sh\necho ran > "${0%/*}/ran"\n';

/** A machine with no version manager, whose PATH has a copy of every tool. */
function onBareMachine(files: Files) {
  const tools = project(Object.fromEntries(['typos', 'go', 'deadcode', 'cargo', 'pnpm'].map((name) => [name, DECOY])));
  const place = project(files);
  place.env = { PATH: tools.dir };
  return { place, tools };
}

test.for<[string, Files, string, string]>([
  [
    'spell',
    { 'typos.toml': '', 'mise.toml': '[tools]\n"aqua:crate-ci/typos" = "1.2.3"' },
    'mise is not installed',
    'mise install aqua:crate-ci/typos@1.2.3',
  ],
  [
    'types',
    { 'go.mod': '', '.tool-versions': 'golang 1.2.3\r\n' },
    '.tool-versions pins golang 1.2.3',
    'mise install golang@1.2.3',
  ],
  [
    'types',
    { 'Cargo.toml': '', 'rust-toolchain': '1.2.3\r\n' },
    'rustup is not installed',
    'rustup toolchain install 1.2.3',
  ],
  [
    'types',
    { 'Cargo.toml': '', 'rust-toolchain.toml': '\uFEFF[toolchain]\nchannel = "nightly"' },
    'pins Rust nightly',
    'rustup toolchain install nightly',
  ],
  ['types', { 'go.mod': '', 'checkride.config.json': { requirePins: true } }, 'nothing pins go', 'mise use --pin go'],
  [
    'dead',
    { 'go.mod': 'tool (\n\tgolang.org/x/tools/cmd/deadcode\n)\n', 'mise.toml': 'tools.go = "1.2.3"' },
    'pins go 1.2.3',
    'mise install go@1.2.3',
  ],
])('%s fails when its pin cannot run: %j', async ([slot, files, cause, command]) => {
  const { place, tools } = onBareMachine(files);
  const { exitCode, stderr } = await place.cli(['--only', slot]);
  expect(exitCode).toBe(1);
  expect(stderr).toContain(cause);
  expect(stderr).toContain(command);
  expect(tools.has('ran')).toBe(false);
});

test('a package manager in a mise file is advice, and a file above the repository is no pin', async () => {
  const checks = { one: { command: 'pnpm' }, two: { command: 'typos' } };
  const files = {
    'mise.toml': 'tools.pnpm = "1.2.3"',
    '../mise.toml': 'tools.typos = "1.2.3"',
    'checkride.config.json': { checks },
  };
  const { place, tools } = onBareMachine(files);
  expect((await place.cli()).exitCode).toBe(0);
  expect(place.check('two')).toMatchObject({ pin_source: 'path', argv: [path.join(tools.dir, 'typos')] });
});

test('a broken mise file is named with its line', async () => {
  const { place } = onBareMachine({ 'typos.toml': '', 'mise.toml': '[tools]\ntypos = \n' });
  expect(await place.cli()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('mise.toml:2') });
});
