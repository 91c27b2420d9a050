import { expect, test } from 'vitest';
import { parse } from 'yaml';

import { expectExit } from '../support/exit.ts';
import { project, tempDir } from '../support/project.ts';

const COMMAND = 'node_modules/.bin/checkride --staged';
const LEFTHOOK = 'pre-commit:\n  parallel: true\n  commands:\n    # Ours.\n    own:\n      run: "true"\n';
const PRE_COMMIT = '# Hooks.\nrepos:\n- repo: meta\n  hooks:\n  - id: identity\n';

const SAVED = [
  (text: string) => text,
  (text: string) => text.trimEnd(),
  (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
];

test.for([
  ['lefthook.yml', LEFTHOOK],
  ['lefthook.yml', 'pre-commit:\n    jobs:\n        - run: "true"\n'],
  ['.config/lefthook.yaml', '---\npre-push:\n  commands: {}\n'],
  ['lefthook.yml', '# Only an example.\n'],
  ['.pre-commit-config.yaml', PRE_COMMIT],
])('%s gains the check once, and is restored, however it was saved', async ([file, text]) => {
  const repo = project({ 'package.json': {} }).commit();
  for (const original of SAVED.map((save) => save(text))) {
    expectExit(await repo.write({ [file]: original }).cli(['hooks', 'add', 'pre-commit']), 0);
    const config = parse(repo.read(file));
    expect(config.repos?.shift().hooks[0].entry ?? config['pre-commit'].commands.checkride.run).toBe(COMMAND);
    expect(config).toMatchObject(parse(original) ?? {});
    expect((await repo.cli(['hooks', 'add', 'pre-commit'])).stderr).toContain('Nothing to change');
    expectExit(await repo.cli(['hooks', 'remove', 'pre-commit']), 0);
    expect(repo.read(file)).toBe(original);
  }
  expect(repo.has('.claude')).toBe(false);
});

test.for([
  ['.husky/pre-commit', 'npm test', `${COMMAND} || exit # checkride\nnpm test`],
  ['.git/hooks/pre-commit', '#!/bin/bash\nexec own\n', `#!/bin/bash\n${COMMAND} || exit # checkride\nexec own\n`],
  ['.git/hooks/pre-commit', undefined, `#!/bin/sh\n${COMMAND} || exit # checkride\n`],
])('the script %s runs the check first, and is restored', async ([file, before, after]) => {
  const repo = project({ 'package.json': {} })
    .commit()
    .write(before ? { [file]: before } : {});
  expectExit(await repo.cli(['hooks', 'add', 'pre-commit']), 0);
  expect(repo.read(file)).toBe(after);
  expectExit(await repo.cli(['hooks', 'remove', 'pre-commit']), 0);
  expect(repo.has(file) ? repo.read(file) : undefined).toBe(before);
});

test('what the user has added below our keys stays', async () => {
  const repo = project({ 'package.json': {}, 'lefthook.yml': '' }).commit();
  await repo.cli(['hooks', 'add', 'pre-commit']);
  await repo
    .write({ 'lefthook.yml': `${repo.read('lefthook.yml')}    own:\n      run: x\n` })
    .cli(['hooks', 'remove', 'pre-commit']);
  expect(repo.read('lefthook.yml')).toBe('pre-commit:\n  commands:\n    own:\n      run: x\n');
});

test.for([
  ['lefthook.toml', '[pre-commit]\n'],
  ['.pre-commit-config.yaml', 'repos: []\n'],
  ['.git/hooks/pre-commit', '#!/usr/bin/env python3\n'],
])('%s that cannot be edited safely is left as it is, with the command to add', async ([file, text]) => {
  const repo = project({ 'package.json': {} })
    .commit()
    .write({ [file]: text });
  expect(expectExit(await repo.cli(['hooks', 'add', 'pre-commit']), 2)).toContain(`run this: ${COMMAND}`);
  expect(repo.read(file)).toBe(text);
});

test('hooks that other repositories share are left alone', async () => {
  const repo = project({ 'package.json': {} }).commit();
  repo.git('config', 'core.hooksPath', tempDir('hooks'));
  expect(expectExit(await repo.cli(['hooks', 'add', 'pre-commit']), 2)).toContain('is outside this repository');
});
