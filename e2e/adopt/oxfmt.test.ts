import { expect, test } from 'vitest';

import { adopt } from '../../test/support/adopt.ts';
import { expectExit } from '../../test/support/exit.ts';
import type { Files, Project } from '../../test/support/project.ts';
import { expectGreen, expectRed } from '../../test/support/verdict.ts';
import { expectDebtIsHeld } from '../support/debt.ts';
import { expectGuardSays, repoUsing } from '../support/linters.ts';

const CONFIG = '.oxfmtrc.json';
const [MESSY, TIDY] = ['export const a   = 1\n', 'export const a = 1;\n'];

const oxfmt = (repo: Project, ...args: string[]) => repo.run(['node_modules/.bin/oxfmt', ...args]);

async function formatted(files: Files, scripts: Record<string, string> = { format: 'oxfmt' }) {
  const repo = await repoUsing({ oxfmt: '0.85.0' }, scripts, files);
  expectExit(await oxfmt(repo), 0);
  return repo;
}

test('old findings are held, and nothing broken masks them', async () => {
  const repo = (await formatted({})).write({ 'src/a.js': MESSY, 'src/b.js': MESSY }).commit();
  await expectDebtIsHeld(repo, {
    check: 'format',
    tool: 'oxfmt',
    added: { 'src/[id].js': MESSY },
    reported: 'src/[id].js',
    fixed: { 'src/a.js': TIDY },
    broken: [
      { [CONFIG]: '{' },
      { [`src/${CONFIG}`]: { semi: 3 } },
      { [CONFIG]: { ignorePatterns: ['*'] } },
      { 'c.js': 'const = ' },
    ],
  });
  expectExit(await oxfmt(repo, '--check', '!src/*.js'), 0);
});

test.each<[Files, ...string[]]>([
  [{}, '--ci'],
  [{ '.editorconfig': '[*]\nindent_style = tab\nmax_line_length = 40\n' }, '--ci'],
  [{ [CONFIG]: { singleQuote: true } }, '--ci'],
  [{ [CONFIG]: { useTabs: true, proseWrap: 'always', printWidth: 50 } }],
  [{ 'oxfmt.config.ts': 'export default { tabWidth: 4 };\n' }],
])('what init writes passes oxfmt under %j', async (files, ...flags) => {
  const repo = await formatted(files);
  await adopt(repo.commit(), ...flags);
  expectExit(await oxfmt(repo, '--check'), 0);
});

test('it is opt-in, fixes, and leaves our directories alone', async () => {
  const ours = { '.check/a.js': MESSY, '.checkride/a.js': MESSY };
  const repo = (await formatted({ [CONFIG]: {} }, {})).write({ 'src/a.js': MESSY, '.checkride/a.js': MESSY });
  expect(expectExit(await repo.cli([]), 1)).toContain('1 of 1 check failed: unclaimed');
  await expectRed(repo, 'format', 'src/a.js');
  expectExit(await repo.write(ours).cli(['fix', '--only', 'format']), 0);
  expect(['src/a.js', ...Object.keys(ours)].map((file) => repo.read(file))).toEqual([TIDY, MESSY, MESSY]);
  await expectGreen(repo, 'format');
});

test('after an edit it checks only that file, under its own ignore rules', async () => {
  const repo = await formatted({
    [CONFIG]: { ignorePatterns: ['made'] },
    [`lib/${CONFIG}`]: { semi: false, ignorePatterns: ['old*'] },
    '.prettierignore': 'vendor\n',
    'made/a.js': TIDY,
    'vendor/a.js': TIDY,
  });
  await expectGreen(repo.commit(), 'format');
  repo.write({ 'made/a.js': MESSY, 'vendor/a.js': MESSY, 'lib/old.js': MESSY, 'lib/a.js': 'a()\n', 'a.txt': '' });
  await expectGreen(repo, 'format');
  expect(repo.read('.check/format.stdout.txt')).toContain('on 1 files');
  await expectRed(repo.write({ 'lib/b.js': TIDY }), 'format', 'lib/b.js');
  await expectRed(repo.write({ '.prettierignore': '' }), 'format', 'vendor/a.js');
});

test('guard reports what hides a file from it, and no change of style', async () => {
  const config = { ignorePatterns: ['made'], printWidth: 80 };
  await expectGuardSays([
    [[CONFIG, config, '"made"', '"made","src"'], 'ignorePatterns now holds "src"'],
    [['oxfmt.config.ts', 'export default {};', '{}', "{ ignorePatterns: ['lib'] }"], 'now holds "lib"'],
    [['a.ts', TIDY, 'export', '// oxfmt-ignore\nexport'], 'oxfmt-ignore'],
    [[CONFIG, config, '80', '120,"sortImports":{"ignoreCase":true}']],
  ]);
});
