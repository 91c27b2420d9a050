import fs from 'node:fs';
import path from 'node:path';

import { readWorkspace } from '../../src/project/workspace.ts';
import type { GraphTask } from '../../src/tools/facets.ts';
import { findTool } from '../../src/tools/registry.ts';
import { type Files, type Project, project } from './project.ts';

export const graphOf = (runner: string, repo: Project) => {
  const files = fs.globSync('**/*', { cwd: repo.dir, exclude: ['**/node_modules', '**/dist'] }).toSorted();
  return findTool(runner)?.scripts?.readGraph?.(readWorkspace(repo.dir, files), files);
};

/** Each task as `<its folder's name>:<task>`. */
export const idsOf = (tasks: readonly GraphTask[] = []) =>
  tasks.map(({ directory, name }) => `${path.basename(directory)}:${name}`);

/** A workspace whose packages, by directory, have these fields in their `package.json`. */
export function workspaceOf(packages: Record<string, object>, files: Files = {}, top: object = {}) {
  const manifests = Object.entries(packages).map(([directory, fields]) => [
    `${directory}/package.json`,
    { name: `@acme/${path.basename(directory)}`, version: '1.0.0', ...fields },
  ]);
  return project({
    'package.json': { name: 'top', packageManager: 'npm@11.0.0', workspaces: ['apps/*', 'packages/*'], ...top },
    '.gitignore': 'node_modules\ndist\ngenerated\n.turbo\n.nx\n.check\n',
    ...Object.fromEntries(manifests),
    ...files,
  });
}

export const uses = (...names: string[]) => ({
  dependencies: Object.fromEntries(names.map((name) => [`@acme/${name}`, '*'])),
});

export const tsconfig = (options: object = {}) => ({
  compilerOptions: { module: 'nodenext', rootDir: 'src', outDir: 'dist', declaration: true, types: [], ...options },
  include: ['src'],
});

export const LIBRARY = 'packages/lib/src/index.ts';
export const OLD_ERROR = 'export const one = 1;\nexport const old: number = "old";\nexport const older: string = 2;\n';

/** An app that imports what `tsc` makes of `mid`, which imports what it makes of `lib`. `build` runs before the rest. */
export function builtWorkspace(build: object, files: Files = {}, top: object = {}) {
  const library = { main: 'dist/index.js', types: 'dist/index.d.ts', scripts: { build: 'tsc' } };
  const repo = workspaceOf(
    {
      'packages/lib': library,
      'packages/mid': { ...library, ...uses('lib') },
      'apps/web': { scripts: { typecheck: 'tsc --noEmit' }, ...uses('mid') },
    },
    {
      'checkride.config.json': {
        checks: { prepare: { ...build, order: 'first' }, types: { use: 'tsc', args: ['-p', 'apps/web'] } },
      },
      'packages/lib/tsconfig.json': tsconfig(),
      'packages/mid/tsconfig.json': tsconfig(),
      'apps/web/tsconfig.json': tsconfig(),
      [LIBRARY]: 'export const one = 1;\n',
      'packages/mid/src/index.ts': "export * from '@acme/lib';\n",
      'apps/web/src/index.ts': "import { one } from '@acme/mid';\n\nexport const two = one + 1;\n",
      ...files,
    },
    top,
  ).link(['typescript']);
  fs.mkdirSync(repo.path('node_modules/@acme'));
  for (const name of ['lib', 'mid']) fs.symlinkSync(`../../packages/${name}`, repo.path(`node_modules/@acme/${name}`));
  return repo.commit();
}
