import path from 'node:path';

import { expect, test } from 'vitest';

import type { Project } from '../../test/support/project.ts';
import { miseTools } from '../support/mise.ts';
import { npmTools } from '../support/provision.ts';
import { committed, expectGreen, expectRed, findingsOf } from './support.ts';

const TYPO = ['rec', 'ieve'].join('');
const ALONE = '[global]\ndisable = ["MD051", "MD057"]\nexclude = ["skipped"]\n';

/** The run that builds on the cache, which must report what a whole run does. Gives what its tool was handed. */
async function expectSameAsWhole(place: Project, slot: string) {
  const partial = await place.cli(['--only', slot]);
  const [{ argv }, findings] = [place.check(slot), findingsOf(place, slot)];
  const whole = await place.cli(['--only', slot, '--no-cache']);
  expect([partial.exitCode, findings], partial.stderr).toEqual([whole.exitCode, findingsOf(place, slot)]);
  return argv;
}

test.for(['1.47.0', '1.35.5'])(
  'typos %s checks hidden files and names, and leaves the baseline alone',
  async (version, t) => {
    const files = {
      'typos.toml': '[files]\nextend-exclude = ["skipped"]\n',
      'skipped/a.txt': TYPO,
      'a.txt': 'Fine.\n',
    };
    const place = committed(files, (await miseTools(t, { typos: version })).onPath);
    place.commit(TYPO);
    expectGreen(await place.cli(['--only', 'spell']));

    place.write({ '.github/b.txt': `One.\nWe ${TYPO}.\n`, 'skipped/b.txt': TYPO, [`${TYPO}.txt`]: '' });
    expect(await expectSameAsWhole(place, 'spell')).toContain('.github/b.txt');
    expectRed(await place.cli(['--only', 'spell']), '.github/b.txt:2 typo', `${TYPO}.txt typo-in-file-name`);

    expectGreen(await place.remove(`${TYPO}.txt`).cli(['baseline', '--only', 'spell']));
    expectGreen(await place.cli(['--only', 'spell']));
    const baseline = place.read('checkride.baseline.json');
    expectGreen(await place.cli(['fix', '--only', 'spell']));
    expect([place.read('.github/b.txt'), place.read('checkride.baseline.json')]).toEqual([
      'One.\nWe receive.\n',
      baseline,
    ]);
  },
);

test('typos runs whole where a named file would be judged differently', async (t) => {
  const files = { '_typos.toml': '', '.ignore': 'hidden.txt\n', 'inner/a.txt': '', 'hidden.txt': '' };
  const place = committed(files, (await miseTools(t, { typos: '1.47.0' })).onPath);
  expectGreen(await place.cli(['--only', 'spell']));
  await expectSameAsWhole(place.write({ 'hidden.txt': TYPO }), 'spell');
  await place.write({ 'inner/typos.toml': '[files]\nextend-exclude = ["a.txt"]\n' }).cli(['--only', 'spell']);
  await expectSameAsWhole(place.write({ 'inner/a.txt': TYPO }), 'spell');
  expect(place.check('spell').ok).toBe(false);
});

async function rumdlProject(version: string, config: string) {
  const files = {
    'package.json': { devDependencies: { rumdl: version } },
    '.rumdl.toml': config,
    'a.md': '# A\n\n[B](b.md#b)\n',
    'b.md': '# B\n',
  };
  const place = committed({ ...files, '.gitignore': '.check\nnode_modules\nignored.md\n' }, {});
  return place.link(['rumdl'], path.resolve(await npmTools({ rumdl: version })));
}

test.for(['0.2.75', '0.1.93'])('rumdl %s judges changed files alone, and fixes them', async (version) => {
  const place = await rumdlProject(version, ALONE);
  expectGreen(await place.cli(['--only', 'docs']));
  expect(place.check('docs')).toMatchObject({ adapter: 'rumdl', pin_source: 'js-lockfile', tool_version: version });

  await expectSameAsWhole(place.write({ 'skipped/c.md': '#C\n' }), 'docs');
  place.write({ 'main.go': 'package main\n', 'ignored.md': '#I\n' });
  await expectSameAsWhole(place, 'docs');
  expect(await expectSameAsWhole(place.write({ 'b.md': '#B\n' }), 'docs')).toContain('b.md');
  expectRed(await place.cli(['--only', 'docs']), 'b.md:1 MD018');
  expectGreen(await place.cli(['fix', '--only', 'docs']));
  expect(place.read('b.md')).toBe('# B\n');
  expect(place.has('.rumdl_cache')).toBe(false);
});

test('rumdl runs whole while a rule of its follows links', async () => {
  const place = await rumdlProject('0.2.75', '[global]\n');
  expectGreen(await place.cli(['--only', 'docs']));
  expectRed(await place.write({ 'b.md': '# Renamed\n' }).cli(['--only', 'docs']), 'a.md:3 MD051');
  expectRed(await place.remove('a.md').remove('b.md').cli(['--only', 'docs']));
  expect(place.check('docs').reason).toContain('no Markdown file');
});
