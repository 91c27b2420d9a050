import { expect, test } from 'vitest';

import { VERSION } from '../../src/model/build.ts';
import { BASELINE_FILE } from '../../src/model/names.ts';
import { adopt, repoWith } from '../../test/support/adopt.ts';
import { expectExit } from '../../test/support/exit.ts';
import { expectGreen, expectRed } from '../../test/support/verdict.ts';
import { alternates, MAJORS } from './tools.ts';

test("a stale entry in ESLint's suppressions file is red, with the command that removes it", async () => {
  const files = {
    '.gitignore': 'node_modules\n',
    'eslint.config.mjs': "export default [{ rules: { eqeqeq: 'error', 'no-var': 'error' } }];\n",
    'eslint-suppressions.json': { 'src/a.js': { eqeqeq: { count: 1 } } },
    'src/a.js': 'export const same = (a, b) => a == b;\n',
    'src/b.js': 'export var old = 1;\n',
  };
  const devDependencies = { checkride: VERSION, eslint: MAJORS.current.eslint };
  const repo = repoWith({ lint: 'eslint src' }, files, { devDependencies }).link(
    ['eslint'],
    await alternates('current'),
  );
  await adopt(repo.commit(), '--baseline');
  const baseline = repo.read(BASELINE_FILE);

  repo.write({ 'src/a.js': 'export const same = (a, b) => a === b;\n' });
  const said = await expectRed(repo, 'lint', 'eslint-suppressions.json lists violations that are gone');
  expect(said).not.toContain('crashed');
  expect(repo.read(BASELINE_FILE)).toBe(baseline);

  const [, command = ''] = /Remove them with: (.*)/.exec(said) ?? [];
  expectExit(await repo.run(`node_modules/.bin/${command}`.split(' ')), 1);
  await expectGreen(repo, 'lint');
});
