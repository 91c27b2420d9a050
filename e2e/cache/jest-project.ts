import path from 'node:path';

import { expect } from 'vitest';

import { expectExit } from '../../test/support/exit.ts';
import { type Files, type Project, project, type Variables } from '../../test/support/project.ts';
import { alternates, type Major, MAJORS } from '../adopt/tools.ts';
import { npmTools } from '../support/provision.ts';

const COMPANIONS = {
  'ts-jest': '29.4.16',
  typescript: '5.9.3',
  '@swc/jest': '0.2.39',
  '@swc/core': '1.16.32',
  supertest: '7.3.2',
};
const JSDOM = { current: '30.5.2', previous: '29.7.0' };

export interface Setup {
  readonly config?: object;
  readonly args?: readonly string[];
  /** The packages that it needs besides Jest. */
  readonly uses?: readonly (keyof typeof COMPANIONS | 'jest-environment-jsdom')[];
  readonly files: Files;
}

export async function installJest(repo: Project, major: Major, uses: Setup['uses'] = []) {
  const all = { jest: MAJORS[major].jest, 'jest-environment-jsdom': JSDOM[major], ...COMPANIONS };
  return repo.link(['jest', ...uses], await (uses.length > 0 ? npmTools(all) : alternates(major)));
}

export async function jestProject(major: Major, { config, args = ['--runInBand'], uses, files }: Setup) {
  const repo = project({
    '.gitignore': 'node_modules\ndist\n.check\n',
    'package.json': { name: 'app', devDependencies: { jest: MAJORS[major].jest } },
    'checkride.config.json': { checks: { test: { use: 'jest', args } } },
    'jest.config.json': { transform: {}, ...config },
    ...files,
  });
  return (await installJest(repo, major, uses)).commit();
}

/** A test file with one test, which expects the expression to be 1. */
export const spec = (expression: string, before = '') =>
  `${before}\ntest('it', async () => expect(${expression}).toBe(1));\n`;

/** vitest would obey this comment if it stood in a test file in one piece. */
export const environment = (name: string) => `/** @jest-environment ${name} */`;

export const exporting = (value: number | string) => `module.exports = ${value};\n`;

/** Runs the check, and gives the names of the test files that Jest ran, without their endings. */
export async function ran(repo: Project, exitCode = 0, args: string[] = [], env?: Variables): Promise<string[]> {
  expectExit(await repo.cli(['--only', 'test', ...args], { env }), exitCode);
  if (repo.check('test').cached) return [];
  const results: { name: string }[] = repo.json('.check/test.json').testResults;
  return results.map(({ name }) => path.basename(name).replace(/\..*/, '')).toSorted();
}

/** Expects the last run's verdict and coverage to be those of a whole run. */
export async function expectAsWhole(repo: Project, exitCode: number) {
  const cached = repo.json('.check/coverage/coverage-summary.json');
  await ran(repo, exitCode, ['--no-cache']);
  expect(cached).toEqual(repo.json('.check/coverage/coverage-summary.json'));
  expect(cached.total.lines.covered).toBeGreaterThan(0);
}
