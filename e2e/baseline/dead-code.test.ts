import { test } from 'vitest';

import { DEADCODE, MISE_VERSIONS } from '../../generators/blocks/mise/versions.ts';
import { committed } from '../languages/support.ts';
import { expectDebtIsHeld } from '../support/debt.ts';
import { languageTools } from '../support/languages.ts';
import { mustRun } from '../support/provision.ts';

const ONLY_DEAD = { types: false, format: false, lint: false, test: false };

test('deadcode has a baseline', async (t) => {
  const main = (body: string) => `package main\n\nfunc main() { ${body} }\n`;
  const files = {
    'checkride.config.json': { checks: { ...ONLY_DEAD, dead: 'deadcode' } },
    'go.mod': 'module example.com/one\n\ngo 1.23\n',
    'mise.toml': `[tools]\ngo = "${MISE_VERSIONS.go}"\n"${DEADCODE}" = "${MISE_VERSIONS[DEADCODE]}"\n`,
    'main.go': main('used()'),
    'spare.go': 'package main\n\nfunc used() {}\n\nfunc spare() {}\n\nfunc extra() {}\n',
  };
  const { onPath } = await languageTools(t, 'go');
  const repo = committed(files, onPath);
  await mustRun(repo, ['mise', 'trust']);
  await expectDebtIsHeld(repo, {
    check: 'dead',
    tool: 'deadcode',
    added: { 'main.go': main('') },
    reported: 'spare.go:3:6',
    fixed: { 'main.go': main('used(); spare()') },
    broken: [{ 'main.go': main('missing()') }, { 'go.mod': 'module\n' }, { 'main.go': 'package main\n\nfunc {\n' }],
  });
});

test('cargo-machete has a baseline', async (t) => {
  const manifest = (name: string, ...crates: string[]) =>
    `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n[dependencies]\n${crates.map((crate) => `${crate} = "1"\n`).join('')}`;
  const files = {
    'checkride.config.json': { checks: { ...ONLY_DEAD, dead: 'cargo-machete' } },
    'Cargo.toml': `${manifest('one', 'itoa', 'anyhow')}[workspace]\nmembers = ["two"]\n`,
    'src/lib.rs': '',
    'two/Cargo.toml': manifest('two', 'serde', 'regex'),
    'two/src/lib.rs': 'use regex::Regex;\n',
  };
  const { onPath } = await languageTools(t, 'rust');
  await expectDebtIsHeld(committed(files, onPath), {
    check: 'dead',
    tool: 'cargo-machete',
    added: { 'two/src/lib.rs': '' },
    reported: 'two/Cargo.toml:7',
    fixed: { 'src/lib.rs': 'use anyhow::Result;\n' },
    broken: [{ 'two/Cargo.toml': `${manifest('two', 'serde')}[[\n` }],
  });
});
