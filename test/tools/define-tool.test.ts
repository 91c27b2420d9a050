import fs from 'node:fs';
import path from 'node:path';

import { expect, test } from 'vitest';

import { TOOLS } from '../../src/tools/registry.ts';
import { project, REPO_ROOT } from '../support/project.ts';

const FACETS = ['config', 'scripts', 'adoption', 'guard', 'suppressions', 'staticOnly', 'leftovers', 'prerequisites'];

test('a tool that leaves out a facet, or disagrees with the init blocks, does not compile', async () => {
  const copy = project();
  for (const name of ['src', 'generators', 'tsconfig.json', 'package.json']) {
    fs.cpSync(path.join(REPO_ROOT, name), copy.path(name), { recursive: true });
  }
  fs.symlinkSync(path.join(REPO_ROOT, 'node_modules'), copy.path('node_modules'));
  const edit = (file: string, from: string, to: string) => copy.write({ [file]: copy.read(file).replace(from, to) });
  const declinesAll = copy.read('src/tools/ts/script/tool.ts');
  for (const facet of FACETS) {
    copy.write({ [`src/tools/ts/script/no-${facet}.ts`]: declinesAll.replace(`${facet}: false,`, '') });
  }
  edit('src/tools/ts/knip/tool.ts', 'init: false', 'init: true');
  edit('src/tools/repo/rumdl/tool.ts', 'init: true', 'init: false');

  const { stdout } = await copy.run(['node_modules/.bin/tsc', '--pretty', 'false', '--noErrorTruncation']);
  const errors = stdout.split(/^(?=\S)/m);
  const errorIn = (file: string) => errors.filter((error) => error.includes(`${file}(`)).join('');
  for (const facet of FACETS) expect(errorIn(`no-${facet}.ts`)).toContain(`'${facet}' is missing`);
  expect(errorIn('generators/blocks/addable.ts')).toContain('knip');
  expect(errorIn('generators/blocks/mise/rumdl.ts')).toContain('"rumdl"');
});

test('each tool has a name of its own, and a folder of its own that the registry lists', () => {
  const folders = fs.globSync('src/tools/*/*/tool.ts', { cwd: REPO_ROOT });
  expect(new Set(TOOLS.map(({ name }) => name)).size).toBe(folders.length);
  expect(TOOLS).toHaveLength(folders.length);
});
