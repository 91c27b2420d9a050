import { test } from 'vitest';

import { project } from '../../test/support/project.ts';
import { packedProduct } from '../support/provision.ts';
import { race } from './race.ts';

/** A Turborepo in which each package has four scripts and twenty files, and depends on the two before it. */
function workspaceOf(count: number) {
  const scripts = { build: 'tsc', lint: 'eslint .', typecheck: 'tsc --noEmit', test: 'vitest run' };
  const members = Array.from({ length: count }, (_, index) => {
    const dependencies = Object.fromEntries(
      [1, 2].filter((back) => back <= index).map((back) => [`p${index - back}`, '*']),
    );
    const sources = Array.from({ length: 20 }, (__, file) => [`packages/p${index}/src/${file}.ts`, 'export {};\n']);
    return {
      [`packages/p${index}/package.json`]: { name: `p${index}`, main: 'dist/index.js', scripts, dependencies },
      [`packages/p${index}/tsconfig.json`]: { compilerOptions: { outDir: 'dist' } },
      ...Object.fromEntries(sources),
    };
  });
  const names = Object.keys(scripts);
  const steps = names.map((name) => `      - run: npm run ${name}\n`).join('');
  return project({
    'package.json': {
      workspaces: ['packages/*'],
      scripts: Object.fromEntries(names.map((name) => [name, `turbo run ${name}`])),
    },
    'turbo.json': { tasks: Object.fromEntries(names.map((name) => [name, { dependsOn: ['^build'] }])) },
    '.github/workflows/ci.yml': `on: pull_request\njobs:\n  ci:\n    runs-on: ubuntu-latest\n    steps:\n${steps}`,
    ...Object.assign({}, ...members),
  }).commit();
}

test('adoption grows no faster than the workspace', async () => {
  const dryRun = [(await packedProduct()).checkride, 'init', '--dry-run'];
  const name = '`init --dry-run`, 200 packages ÷ 20';
  race(workspaceOf(200), { name, target: 10, rounds: 7, ours: dryRun, theirs: dryRun, theirPlace: workspaceOf(20) });
});
