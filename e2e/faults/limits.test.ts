import fs from 'node:fs';

import { expect, test } from 'vitest';

import { projectWith, sh } from '../../test/support/checks.ts';
import { BIN, type Project, project } from '../../test/support/project.ts';

/** Runs the built command with a small heap, and gives its peak memory too. */
async function capped(place: Project, args: string[] = []) {
  const spy = project({ 'peak.cjs': "process.on('exit', () => console.log(process.resourceUsage().maxRSS));" }).path(
    'peak.cjs',
  );
  const result = await place.run([process.execPath, '--max-old-space-size=128', '--require', spy, BIN, ...args]);
  return { ...result, megabytes: Number(result.stdout) / 1024 };
}

const GIGABYTE = 'yes "a line of output" | head -c 1073741824';

test('a command that prints a gigabyte costs no memory, and its exit code decides', async () => {
  const place = projectWith({ floods: sh(`${GIGABYTE}; echo; echo the end; false`) });
  const { exitCode, stderr, megabytes } = await capped(place);
  expect({ exitCode, stderr }).toEqual({ exitCode: 1, stderr: expect.stringContaining('  the end\n') });
  expect(megabytes).toBeLessThan(200);
  expect(fs.statSync(place.path('.check/floods.stdout.txt')).size).toBeGreaterThan(2 ** 30);
  place.remove('.check');
});

test('a report past the limit fails its check, unread', async () => {
  const place = projectWith(
    { lint: 'oxlint' },
    { 'package.json': {}, 'node_modules/.bin/oxlint': '#!/bin/sh\nyes | head -c 140000000\n' },
  );
  const { exitCode, stderr, megabytes } = await capped(place);
  expect({ exitCode, stderr }).toEqual({
    exitCode: 1,
    stderr: expect.stringContaining('more than the limit of 128 MB'),
  });
  expect(megabytes).toBeLessThan(200);
  place.remove('.check');
});

test('a huge config, and extends that doubles at each level, are refused', async () => {
  const huge = project({ 'checkride.config.json': '' });
  fs.truncateSync(huge.path('checkride.config.json'), 2 ** 31);
  expect(await capped(huge)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('limit of 1 MB') });

  const levels = Array.from({ length: 15 }, (_, level) => [
    `${level}.json`,
    { extends: [`./${level + 1}.json`, `./${level + 1}.json`] },
  ]);
  const doubling = projectWith({}, { ...Object.fromEntries(levels), '15.json': {} }, { extends: './0.json' });
  expect(await capped(doubling)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('100 files') });
});
