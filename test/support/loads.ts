import { expect } from 'vitest';

import type { Files, Project } from './project.ts';

/** A change, and what the next run must be: `cached`, or the exit code of a run that starts the tool. */
export type Step = [change: Files | (() => unknown), expected: 'cached' | 0 | 1];

/** Runs one check, which must pass, and then again after each change. Gives what the last run printed. */
export async function expectSteps(repo: Project, check: string, steps: Step[]) {
  let said = '';
  for (const [index, [change, expected]] of ([[{}, 0], ...steps] satisfies Step[]).entries()) {
    if (typeof change === 'function') await change();
    else repo.write(change);
    const { exitCode, stderr } = await repo.cli(['--only', check]);
    const isCached = exitCode === 0 && repo.check(check).cached;
    expect(isCached ? 'cached' : exitCode, `step ${index}: ${stderr}`).toBe(expected);
    said = stderr;
  }
  return said;
}

export const returning = (type: string) => `export declare function job(): ${type};\n`;

/** A package `dep`, whose types come from another that only it imports. */
export const DEPENDENCY: Files = {
  'node_modules/dep/package.json': {
    name: 'dep',
    version: '1.0.0',
    type: 'module',
    exports: { '.': { types: './types/main.d.ts', default: './main.js' } },
  },
  'node_modules/dep/main.js': "export * from 'inner';\n",
  'node_modules/dep/types/main.d.ts': "export * from 'inner';\n",
  'node_modules/inner/package.json': { name: 'inner', version: '1.0.0', type: 'module', main: 'lib/index.js' },
  'node_modules/inner/lib/index.js': 'export function job() {}\n',
  'node_modules/inner/lib/index.d.ts': returning('void'),
};

export const INNER_TYPES = 'node_modules/inner/lib/index.d.ts';

export const BUILD_OUTPUT: Files = {
  'dist/a.js': 'debugger;\n',
  'dist/a.d.ts': 'broken(\n',
  '.next/package.json': {},
  '.next/server/a.ts': 'broken(\n',
};

export const IGNORED = 'node_modules\ndist\n.next\ngenerated\n*.gen.ts\n';

export const COMPILER_OPTIONS = { strict: true, module: 'preserve', lib: ['es2022'], types: [], skipLibCheck: true };
