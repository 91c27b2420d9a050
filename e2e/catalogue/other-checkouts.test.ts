import { test } from 'vitest';

import { expectOnlyOwnFaultsCount } from '../../test/support/checkouts.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { type Files, project } from '../../test/support/project.ts';
import { npmTools } from '../support/provision.ts';
import { pipProject } from '../support/python.ts';

const ESLINT = { 'eslint.config.mjs': 'export default [{ rules: { "no-debugger": 2 } }];\n' };
const JEST = {
  // A test that the project's own setting hides must stay hidden.
  'jest.config.json': { modulePathIgnorePatterns: ['<rootDir>/skipped'] },
  'skipped.test.js': '(',
  'a.test.js': "test('loads', () => void require('./a.js'));\n",
};
const STYLELINT = { '.stylelintrc.json': { rules: { 'block-no-empty': true } }, 'a.css': 'a { top: 0 }\n' };

const TOOLS: [name: string, version: string, slot: string, files: Files, args?: string[]][] = [
  ['eslint', '10.17.0', 'lint', ESLINT],
  ['eslint', '9.39.5', 'lint', ESLINT],
  ['jest', '30.5.2', 'test', JEST],
  ['jest', '29.7.0', 'test', JEST],
  ['@biomejs/biome', '2.6.12', 'lint', { 'biome.json': {} }],
  ['@biomejs/biome', '1.9.4', 'lint', { 'biome.json': {} }],
  ['stylelint', '17.16.0', 'lint', STYLELINT, ['**/*.css']],
];

test.runIf(IS_LONG_RUN).for(TOOLS)('%s %s stays out of other checkouts', async ([name, version, slot, files, args]) => {
  const place = project({
    '.gitignore': 'node_modules\n',
    'package.json': { name: 'sample' },
    'checkride.config.json': { checks: { [slot]: { use: name.split('/').at(-1), args } } },
    'a.js': 'module.exports = 1;\n',
    ...files,
  }).link([name], await npmTools({ [name]: version }));
  await expectOnlyOwnFaultsCount(place, [slot], { 'a.js': 'debugger; (', 'a.css': 'a {' });
});

test.runIf(IS_LONG_RUN)("Python's tools stay out of other checkouts", async (t) => {
  const place = await pipProject(t, ['ruff==0.16.9', 'mypy==2.5.0', 'pytest==9.2.0'], {
    'pyproject.toml': '[tool.ruff]\n[tool.mypy]\n[tool.pytest.ini_options]\n',
    'test_a.py': 'def test_a() -> None:\n    assert True\n',
  });
  await expectOnlyOwnFaultsCount(place, ['types', 'format', 'lint', 'test'], { 'test_a.py': 'import os\nx = (\n' });
});
