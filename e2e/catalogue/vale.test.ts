import { expect, test } from 'vitest';

import { MISE_VERSIONS } from '../../generators/blocks/mise/versions.ts';
import { project } from '../../test/support/project.ts';
import { expectBaselined, expectGreen, expectRed } from '../../test/support/verdict.ts';
import { miseTools } from '../support/mise.ts';

const rule = (word: string, level: string) =>
  `extends: existence\nmessage: "Drop %s"\nlevel: ${level}\ntokens: [${word}]\n`;

test('vale fails on errors, in documents and in what its config names, and on a broken rule', async (t) => {
  const demo = project({
    '.vale.ini': 'StylesPath = styles\r\nMinAlertLevel = suggestion\r\n[*.{md,py}]\r\nBasedOnStyles = House\r\n',
    '.gitignore': 'styles\nbuilt\n',
    'styles/House/Filler.yml': rule('simply', 'error'),
    'styles/House/Weak.yml': rule('maybe', 'warning'),
    'built/page.md': 'You simply run it.\n',
    'README.md': 'Run it, maybe.\n',
  }).commit();
  demo.env = (await miseTools(t, { vale: MISE_VERSIONS.vale })).onPath;
  await expectGreen(demo, 'prose');
  await expectRed(demo.write({ 'styles/House/Weak.yml': rule('maybe', 'error') }), 'prose', 'README.md:1:9 House.Weak');

  demo.write({ 'docs/a.md': 'You simply run it.\n', 'tool.py': '# This simply works.\n' });
  await expectRed(demo, 'prose', 'docs/a.md:1:5 House.Filler Drop simply', 'tool.py:1:8');
  await demo.cli(['--only', 'prose', '--changed', '--base', 'main', '--no-cache']);
  expect(demo.check('prose').argv.slice(-3)).toEqual(['--no-global', 'docs/a.md', 'tool.py']);
  await expectBaselined(demo, 'prose');
  await expectRed(demo.write({ 'styles/House/Weak.yml': 'extends: nothing\n' }), 'prose', 'E201');
});
