import { expect, test } from 'vitest';

import { cleanEnv, type Files, project } from '../support/project.ts';

/** A project whose programs are stand-ins that pass. What is tested is how their configs are read. */
function withStandIns(files: Files) {
  const programs = project(
    Object.fromEntries(['go', 'golangci-lint', 'mypy', 'shfmt'].map((name) => [name, '#!/bin/sh\n'])),
  );
  const repo = project(files);
  repo.env = { PATH: `${programs.dir}:${cleanEnv().PATH}` };
  return repo;
}

async function listed(files: Files, name: string) {
  const { stdout } = await withStandIns(files).cli(['--list', '--json']);
  return JSON.parse(stdout).checks.find((check) => check.name === name);
}

test.for([
  ['issues:\n  new-from-rev: main\n', 'it is never cached'],
  ['linters:\n  settings:\n    Custom: { mine: {} }\n', 'it is never cached'],
  ['linters: [broken\n', 'it is never cached'],
  ['# new-from-rev: main\nversion: "2"\n', 'no result is stored'],
])('golangci-lint is cached unless its config, %j, may reach beyond the tree', async ([config, reason]) => {
  expect(await listed({ 'go.mod': 'module a\n', '.golangci.yml': config }, 'lint')).toMatchObject({
    adapter: 'golangci-lint',
    reason,
  });
});

test.for([
  ['\uFEFF[mypy]\r\n', '.'],
  ['[mypy]\r\nfiles: src\r\n', '--interactive'],
  ['[mypy]\n# files = src\n[other]\nfiles = src\n', '.'],
])('with the setup.cfg %j, the last argument of mypy is %s', async ([config, last]) => {
  const repo = withStandIns({ 'setup.cfg': config });
  await repo.cli(['--only', 'types']);
  expect(repo.check('types').argv.at(-1)).toBe(last);
});

test('shfmt is detected by one of its own keys in .editorconfig, and not by a comment', async () => {
  const adapterWith = async (line: string) =>
    (await listed({ 'a.sh': '', '.editorconfig': `[*.sh]\r\n${line}\r\n` }, 'format')).adapter;
  expect(await adapterWith('shell_variant = posix')).toBe('shfmt');
  expect(await adapterWith('# shell_variant = posix')).toBeNull();
});
