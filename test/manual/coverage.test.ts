import { globbySync } from 'globby';
import { expect, test } from 'vitest';

import { blockIn, blocksOf, PAGES } from '../support/docs.ts';
import { Project, REPO_ROOT } from '../support/project.ts';

/** The blocks that no test can run. */
const EXEMPT = [
  { page: 'README.md', text: 'npm test', reason: 'That line is the suite itself. The rest of its block is run.' },
  { page: 'docs/performance.md', text: 'npm run bench', reason: 'It takes 40 minutes, and needs a quiet machine.' },
  { page: 'docs/architecture.md', text: '→ Draft', reason: 'It is a diagram.' },
];

const CALL = /blockIn\(\s*'([^']+)',\s*'([^']+)',?\s*\)/g;

test('every code block of the manual is taken by a test', () => {
  const repository = new Project(REPO_ROOT);
  const calls = globbySync('{test,e2e}/**/*.test.ts', { cwd: REPO_ROOT, ignore: ['**/fixtures'] })
    .flatMap((file) => [...repository.read(file).matchAll(CALL)])
    .map(([, page, text]) => ({ page, text }));
  const covered = new Set([...calls, ...EXEMPT].map(({ page, text }) => page + blockIn(page, text)));
  const untested = PAGES.flatMap((page) =>
    blocksOf(page).flatMap(({ content, map }) =>
      covered.has(page + content) ? [] : `${page}:${Number(map?.[0]) + 1}`,
    ),
  );
  expect(untested, 'Run, load or compare each in a test, through blockIn in test/support/docs.ts').toEqual([]);
});

test('every npm script that the manual names exists', () => {
  const repository = new Project(REPO_ROOT);
  const named = ['README.md', 'docs/contributing.md', 'docs/performance.md'].flatMap(
    (page) => repository.read(page).match(/(?<=\bnpm run )[\w:-]+|(?<=\bnpm )(test|start)\b/g) ?? [],
  );
  expect(Object.keys(repository.json('package.json').scripts)).toEqual(expect.arrayContaining(named));
});
