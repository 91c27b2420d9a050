import { expect, test } from 'vitest';

import { expectOnlyOwnFaultsCount } from '../support/checkouts.ts';
import { toolProject } from '../support/checks.ts';
import { expectExit } from '../support/exit.ts';
import { IS_LONG_RUN } from '../support/long-run.ts';
import { Project } from '../support/project.ts';

const FAULT = {
  'src/add.ts': 'debugger;\nexport const add = (a: number): string => alert(a);\n',
  'src/unused.ts': 'export const wrold = 1;\n',
  'README.md': '#Sample  \n',
};

test('another checkout decides no verdict, and gets no fix', async () => {
  const place = toolProject();
  const { include: _, ...includesAll } = place.json('tsconfig.json');
  place.write({ 'tsconfig.json': { ...includesAll, exclude: ['test'] } });
  const slower = IS_LONG_RUN ? ['struct', 'docs', 'spell'] : [];
  await expectOnlyOwnFaultsCount(place, ['types', 'lint', 'dead', 'test', ...slower], FAULT);
});

test('a repository inside the project counts once it is a submodule, or when the check names it', async () => {
  const place = toolProject();
  new Project(place.path('inner')).write({ 'a.ts': 'debugger;\n' }).commit();
  expectExit(await place.cli(['--only', 'lint']), 0);

  place.write({ 'checkride.config.json': { checks: { lint: { args: ['inner'] } } } });
  expect(expectExit(await place.cli(['--only', 'lint']), 1)).toContain('inner/a.ts');

  place.remove('checkride.config.json');
  place.git('-c', 'advice.addEmbeddedRepo=false', 'add', 'inner');
  expect(expectExit(await place.cli(['--only', 'lint']), 1)).toContain('inner/a.ts');
});

test('a target that is a repository of its own is checked again after an edit', async () => {
  const place = toolProject({
    'checkride.config.json': { targets: { web: { lang: 'ts', root: 'web', checks: { lint: 'oxlint' } } } },
  });
  const web = new Project(place.path('web'))
    .write({ 'package.json': {}, '.oxlintrc.json': place.read('.oxlintrc.json'), 'a.ts': 'export const a = 1;\n' })
    .commit();
  expectExit(await place.cli(['--only', 'web:lint']), 0);
  web.write({ 'a.ts': 'debugger;\n' });
  expect(expectExit(await place.cli(['--only', 'web:lint']), 1)).toContain('web/a.ts');
});
