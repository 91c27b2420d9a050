import fs from 'node:fs';
import path from 'node:path';

import { expect, test } from 'vitest';

import { ran } from '../../test/support/checks.ts';
import { type Files, Project, project, tempDir } from '../../test/support/project.ts';
import { packedProduct } from '../support/provision.ts';

const FILES: Files = {
  'checkride.config.json': {},
  '.gitignore': 'out\n',
  'out/a.md': '[a](ignored.md)',
  'docs/old.md': '[a](old-debt.md)\n',
  'docs/a.md': '# A\n',
};

const SURROUNDINGS: Record<string, () => Project> = {
  'no repository': () => project(FILES),
  'no git at all': () => Object.assign(project(FILES), { env: { PATH: tempDir() } }),
  'no commits'() {
    const place = project(FILES);
    place.git('init', '--quiet');
    return place;
  },
  'a shallow clone'() {
    const clone = new Project();
    clone.git('clone', '--quiet', '--depth=1', `file://${project(FILES).commit().commit().dir}`, '.');
    return clone;
  },
  'a worktree'() {
    const linked = new Project();
    project(FILES).commit().git('worktree', 'add', '--quiet', linked.dir);
    return linked;
  },
  'a submodule that holds the files'() {
    const { 'docs/old.md': old, 'docs/a.md': page, ...rest } = FILES;
    const place = project(rest).commit();
    place.git(
      '-c',
      'protocol.file.allow=always',
      'submodule',
      'add',
      '--quiet',
      project({ 'old.md': old, 'a.md': page }).commit().dir,
      'docs',
    );
    return place.commit();
  },
  'a symlinked root'() {
    const link = path.join(tempDir(), 'link');
    fs.symlinkSync(project(FILES).commit().dir, link);
    return new Project(link);
  },
  'a project below the git root'() {
    const outer = project({ 'other/a.md': '[a](not-ours.md)' });
    const place = new Project(outer.path('apps/web')).write(FILES);
    outer.commit();
    return place;
  },
};

test.each(Object.keys(SURROUNDINGS))('the baseline, the cache and a new finding work with %s', async (name) => {
  const place = SURROUNDINGS[name]();
  const verdict = async (...args: string[]) => (await place.cli(args)).exitCode;
  expect([await verdict(), await verdict('baseline'), await verdict('--strict'), await verdict()]).toEqual([
    1, 0, 0, 0,
  ]);
  expect(ran(place)).toEqual(['links (cached)']);
  expect(place.check('links').baselined).toBe(1);
  const { exitCode, stderr } = await place.write({ 'docs/new.md': '[a](a.md#absent)\n' }).cli();
  expect({ exitCode, stderr }).toEqual({
    exitCode: 1,
    stderr: expect.stringContaining('docs/new.md:1:1 missing-anchor'),
  });
  expect([await verdict('agent-setup'), await verdict('--list')]).toEqual([0, 0]);
});

test.runIf(process.getuid?.() === 0)(
  'a user who is not root can create and check a project, and is told of one that is not theirs',
  async () => {
    // Root's own directories are closed to others.
    const open = new Project(fs.mkdtempSync('/tmp/checkride-user-'));
    fs.cpSync((await packedProduct()).packageDir, open.path('checkride'), { recursive: true });
    fs.copyFileSync(process.execPath, open.path('node'));
    open.write({ 'theirs/README.md': '# Theirs\n' });
    fs.chmodSync(open.dir, 0o777);
    const asNobody = (cwd: string, ...args: string[]) =>
      open.run(
        [
          'setpriv',
          '--reuid=65534',
          '--regid=65534',
          '--clear-groups',
          open.path('node'),
          open.path('checkride/dist/bin.js'),
          ...args,
        ],
        { cwd, env: { HOME: open.dir, PATH: '/usr/bin:/bin' } },
      );
    try {
      expect((await asNobody('.', 'init', 'mine')).exitCode).toBe(0);
      expect((await asNobody('mine', '--only', 'links', '--strict')).exitCode).toBe(0);
      expect(await asNobody('theirs')).toMatchObject({
        exitCode: 2,
        stderr: expect.stringContaining('Permission was denied'),
      });
      expect((await asNobody('theirs', '--out', '../results', '--strict')).exitCode).toBe(0);
    } finally {
      open.remove('.');
    }
  },
);
