import fs from 'node:fs';
import path from 'node:path';

import { describe, expect, test } from 'vitest';

import { CROSS_FILE_RULES } from '../../src/tools/ts/biome/per-file.ts';
import { expectExit } from '../../test/support/exit.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { type Files, type Project, project } from '../../test/support/project.ts';
import { mustRun } from '../support/provision.ts';
import { alternates, type Major } from './tools.ts';

const FAULT = 'debugger;\n';

async function repoWith(tool: string, major: Major, files: Files) {
  const repo = project({ '.gitignore': 'node_modules\n', 'package.json': {}, 'old.js': FAULT, ...files });
  return repo.link([tool], await alternates(major)).commit();
}

const lintChanges = async (repo: Project, exitCode: number) =>
  expectExit(await repo.cli(['--only', 'lint', '--changed', '--base', 'HEAD']), exitCode);

async function expectNarrowing(repo: Project) {
  await lintChanges(repo.write({ 'made/a.js': FAULT, 'notes.txt': FAULT }), 0);
  const said = await lintChanges(repo.write({ 'src/[id].js': FAULT }), 1);
  expect(said).toContain('src/[id].js:1:1');
  expect(said).not.toContain('old.js');
}

describe.each<Major>(IS_LONG_RUN ? ['current', 'previous'] : ['current'])(
  'under --changed, the %s major version of',
  (major) => {
    const rules = "{ ignores: ['made/'] }, { rules: { 'no-debugger': 'error' } }";

    test('ESLint gets the changed files, under its own ignore rules', async () => {
      await expectNarrowing(await repoWith('eslint', major, { 'eslint.config.mjs': `export default [${rules}];\n` }));
    });

    test('Biome gets the changed files, under its own ignore rules', async () => {
      const files = major === 'current' ? { includes: ['**', '!made'] } : { ignore: ['made', '.check'] };
      const config = { 'checkride.config.json': { checks: { lint: { args: ['check', '.'] } } } };
      await expectNarrowing(await repoWith('@biomejs/biome', major, { 'biome.json': { files }, ...config }));
    });
  },
);

test.each<[string, string, string[]]>([
  ['a plugin of its own', "import './plugin.mjs';", []],
  ['types', 'const parserOptions = { projectService: true };', []],
  ['a budget of warnings', '', ['--max-warnings', '5']],
])('ESLint runs whole with %s', async (_, preamble, args) => {
  const repo = await repoWith('eslint', 'current', {
    'plugin.mjs': '',
    'eslint.config.mjs': `${preamble}\nexport default [{ rules: { 'no-debugger': 'error' } }];\n`,
    'checkride.config.json': { checks: { lint: { args } } },
  });
  expect(await lintChanges(repo.write({ 'new.js': '' }), 1)).toContain('old.js');
});

test.each([
  ['the rule', { rules: { correctness: { noUnresolvedImports: 'error' } } }],
  ['its domain', { domains: { project: 'all' } }],
])('Biome finds a broken import in a file that did not change, when the config names %s', async (_, linter) => {
  const sources = {
    'old.js': 'export { a } from "./a.js";\nimport { a as b } from "./a.js";\nb();\n',
    'a.js': 'export const a = 1;\n',
  };
  const repo = await repoWith('@biomejs/biome', 'current', { 'biome.json': { linter }, ...sources });
  expect(await lintChanges(repo.write({ 'a.js': 'export const b = 1;\n' }), 1)).toMatch(/old\.js.*noUnresolvedImports/);
});

test("Biome's defaults hold no rule that reads another file", async () => {
  const sources = {
    'old.js': 'import { a } from "./a.js";\n\na();\n',
    'a.js': '/** @private */\nexport const a = 1;\n',
  };
  const repo = await repoWith('@biomejs/biome', 'current', {
    'biome.json': {},
    'b/old.js': sources['old.js'].replace('./', '../'),
    ...sources,
  });
  expect(expectExit(await repo.cli(['--only', 'lint']), 0)).not.toContain('warning');
});

test.runIf(IS_LONG_RUN)("the list of Biome's cross-file rules is the tool's own", async () => {
  const modules = await alternates('current');
  const { $defs } = JSON.parse(fs.readFileSync(path.join(modules, '@biomejs/biome/configuration_schema.json'), 'utf8'));
  const groups = ['A11y', 'Complexity', 'Correctness', 'Performance', 'Security', 'Style', 'Suspicious'];
  const binary = path.join(modules, `@biomejs/cli-${process.platform}-${process.arch}/biome`);
  const [place, found] = [project(), new Set()];
  for (const rule of groups.flatMap((group) => Object.keys($defs[group].properties))) {
    if (!/^(no|use)/.test(rule)) continue;
    if (/- Name: (project|types)\b/.test((await mustRun(place, [binary, 'explain', rule])).stdout)) found.add(rule);
  }
  expect(found).toEqual(CROSS_FILE_RULES);
});
