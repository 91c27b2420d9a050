import { expect, test } from 'vitest';

import { sh } from '../support/checks.ts';
import { guardAfter } from '../support/guard.ts';

const CONFIG = 'checkride.config.json';
const config = (checks: object) => ({ [CONFIG]: { checks } });
const said = (message: string) => [`check ${CONFIG} the check ${message}`];

test('a need may be renamed or reached through another, but not removed', async () => {
  const gen = sh('./gen');
  const before = config({ gen, use: sh('./use', { needs: ['gen'] }) });
  expect(await guardAfter(before, config({ gen, use: sh('./use') }))).toEqual(said('use no longer needs gen'));
  const after = { made: gen, middle: sh('true', { needs: ['made'] }), use: sh('./use', { needs: ['middle'] }) };
  expect(await guardAfter(before, config(after))).toEqual([]);
});

test('a check keeps its cwd and its slot, and its scripts are read where it runs', async () => {
  const own = { command: 'npm', args: ['run', 'verify'], cwd: 'app', slot: 'test' };
  const manifest = { scripts: { verify: 'mocha' } };
  const before = { ...config({ own }), 'app/package.json': manifest, 'other/a.txt': '' };
  expect(await guardAfter(before, config({ own: { ...own, cwd: 'other', slot: 'lint' } }))).toEqual([
    ...said('own now runs in other, not app'),
    ...said('own is no longer in the slot test'),
  ]);
  expect(await guardAfter(before, { 'app/package.json': { scripts: { verify: 'true' } } })).toEqual(
    said('own runs a script in app that may check less: true'),
  );
  const moved = { ...config({ own: { ...own, cwd: 'web' } }), 'app/package.json': null, 'web/package.json': manifest };
  expect(await guardAfter(before, moved)).toEqual([]);
});

test.for([{ build: 'build' }, { use: sh('true', { needs: ['build'] }) }])(
  'the script of a build is compared: %j',
  async (checks) => {
    const before = { ...config(checks), 'package.json': { scripts: { build: 'tsc' } } };
    expect(await guardAfter(before, { 'package.json': { scripts: { build: 'true' } } })).toEqual([
      expect.stringContaining('the check build runs a script that may check less: true'),
    ]);
  },
);
