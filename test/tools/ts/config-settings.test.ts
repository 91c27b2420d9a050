import path from 'node:path';

import { expect, test } from 'vitest';

import { DISK } from '../../../src/lib/fs/file-source.ts';
import { type AdapterDefinition, type Invocation, resolveField } from '../../../src/tools/adapter.ts';
import { astGrepAdapter } from '../../../src/tools/repo/ast-grep/adapter.ts';
import { cspellAdapter } from '../../../src/tools/repo/cspell/adapter.ts';
import { markdownlintAdapter } from '../../../src/tools/repo/markdownlint-cli2/adapter.ts';
import { rumdlAdapter } from '../../../src/tools/repo/rumdl/adapter.ts';
import { typosAdapter } from '../../../src/tools/repo/typos/adapter.ts';
import { valeAdapter } from '../../../src/tools/repo/vale/adapter.ts';
import { allSettings, loadSettings, settingAt } from '../../../src/tools/shared/config-settings.ts';
import { attwAdapter } from '../../../src/tools/ts/attw/adapter.ts';
import { fallowDeadAdapter } from '../../../src/tools/ts/fallow/adapter.ts';
import { oxlintAdapter } from '../../../src/tools/ts/oxlint/adapter.ts';
import { prettierAdoption } from '../../../src/tools/ts/prettier/adoption.ts';
import { project } from '../../support/project.ts';
import { expectGreen } from '../../support/verdict.ts';

function invocationWith(name: string, text: string): Invocation {
  const root = project({ [name]: text }).dir;
  const unset = { packageJson: undefined, packageManager: undefined, version: undefined };
  return { root, cwd: root, files: [name], source: DISK, env: {}, args: [], ...unset };
}

test.each<[string, string, AdapterDefinition, string]>([
  ['.oxlintrc.json', '{ /* jsPlugins */ "ignorePatterns": ["jsPlugins"] }', oxlintAdapter, 'plain'],
  ['.oxlintrc.json', '{ "overrides": [{ "jsPlugins": ["a"] }] }', oxlintAdapter, 'code'],
  ['.oxlintrc.json', String.raw`{ "\u006asPlugins": ["a"] }`, oxlintAdapter, 'code'],
  ['.oxlintrc.json', '{', oxlintAdapter, 'code'],
  ['sgconfig.yml', '# customLanguages: {}\nruleDirs: []', astGrepAdapter, 'plain'],
  ['sgconfig.yml', 'ruleDirs: [', astGrepAdapter, 'code'],
  ['.markdownlint-cli2.yaml', '# customRules: []\nconfig: {}', markdownlintAdapter, 'plain'],
  ['.markdownlint-cli2.yaml', 'config: [', markdownlintAdapter, 'code'],
  ['cspell.json', '{ "$schema": "https://a.test", "import": "https://b.test" }', cspellAdapter, 'uncached'],
  ['cspell.json', '{ "$schema": "https://a.test" } // https://b.test', cspellAdapter, 'plain'],
  ['cspell.json', '{', cspellAdapter, 'uncached'],
  ['cspell.config.mjs', '// https://a.test\nexport default {};', cspellAdapter, 'code'],
  ['fallow.toml', '# https://a.test\nentry = []', fallowDeadAdapter, 'plain'],
  ['.fallowrc.json', '{ "$schema": "a", "extends": "npm:b" }', fallowDeadAdapter, 'uncached'],
  ['fallow.toml', 'entry = [', fallowDeadAdapter, 'uncached'],
  ['.rumdl.toml', '# code-block-tools\n', rumdlAdapter, 'plain'],
  ['.rumdl.toml', '[code_block_tools]\n', rumdlAdapter, 'uncached'],
  ['.rumdl.toml', '[global', rumdlAdapter, 'uncached'],
  ['.vale.ini', '  StylesPath = styles\r\n[*.md] # prose\r\n', valeAdapter, 'plain'],
  ['.vale.ini', '[*.md]\nStylesPath = styles\n', valeAdapter, 'uncached'],
])('how the cache treats %s with %j', (name, text, adapter, expected) => {
  const reads = resolveField(adapter.reads, invocationWith(name, text));
  const kind = reads?.kind === 'analyser' && reads.loadsCode ? 'code' : 'plain';
  expect(reads ? kind : 'uncached').toBe(expected);
});

test.each<[string, string, AdapterDefinition, string[]]>([
  ['cspell.json', '{ "words": ["useGitignore"] /* files: [] */ }', cspellAdapter, ['--gitignore', '.']],
  ['cspell.config.mjs', 'export default { files: ["a"], useGitignore };', cspellAdapter, []],
  ['typos.toml', '# ignore-hidden = true\n', typosAdapter, ['--hidden']],
  ['Cargo.toml', '[package]\nmetadata.typos.files.ignore-hidden = true\n', typosAdapter, []],
  ['.markdownlint-cli2.jsonc', '{', markdownlintAdapter, ['**/*.md']],
  ['.attw.json', '{', attwAdapter, ['--profile', 'esm-only']],
])('the default arguments for %s with %j', (name, text, adapter, expected) => {
  expect(resolveField(adapter.args, invocationWith(name, text))).toEqual(expected);
});

test('a broken shared file still shows the tool whose table it has', () => {
  const scope = invocationWith('pyproject.toml', '[tool.typos.files]\nbroken = [');
  expect(typosAdapter.detect?.when?.(scope)).toBe('pyproject.toml');
  expect(rumdlAdapter.detect?.when?.(scope)).toBeUndefined();
});

test('markdownlint-cli2 edits nothing for a "fix" that is only in a comment', async () => {
  const repo = project({ '.markdownlint-cli2.jsonc': '{ /* "fix": true */ }', 'a.md': '# Title\n' });
  await expectGreen(repo.link(['markdownlint-cli2']).commit(), 'docs');
});

test.each([
  ['.prettierrc.toml', 'tabWidth = 4\n[[overrides]]\nfiles = "*.json"\noptions.tabWidth = 3\n', 3],
  ['.prettierrc.json5', '{ tabWidth: 4, overrides: [{ files: "*.json", options: { tabWidth: 3 } }] }', 3],
  ['.prettierrc.json', '{ "overrides": [{ "files": "*.md", "options": { "tabWidth": 3 } }], "tabWidth": 4 }', 4],
  ['prettier.config.mjs', 'export default { semi: true, // tabWidth: 8\n tabWidth: 4 };', 4],
])("Prettier's options for a JSON file, from %s", (name, text, tabWidth) => {
  expect(prettierAdoption.formatterSettings?.(invocationWith(name, text).root, 'a.json', {})?.[0].indentWidth).toBe(
    tabWidth,
  );
});

test('a nested key of the same name is not the setting, and a cycle of aliases ends', () => {
  const config = loadSettings(path.join(invocationWith('a.yaml', 'a: &a { fix: true, b: *a }').root, 'a.yaml')) ?? {};
  expect(settingAt(config, 'fix')).toBeUndefined();
  expect(allSettings(config).map(([key]) => key)).toEqual(['a', 'fix', 'b']);
});
