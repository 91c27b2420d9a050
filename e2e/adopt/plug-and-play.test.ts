import { beforeAll, describe, expect, test } from 'vitest';

import { pinned } from '../../generators/blocks/ts/versions.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { type Files, project } from '../../test/support/project.ts';
import { expectGreen, expectRed } from '../../test/support/verdict.ts';
import { managerEnv } from '../support/managers.ts';
import { mustRun } from '../support/provision.ts';
import { MAJORS } from './tools.ts';

const compilerOptions = { composite: true, outDir: 'dist', module: 'preserve', lib: ['es2022'], types: [] };
const LIBRARY = { 'package-manager-detector': '1.11.0' };
const NAME = 'export const name: string = first;\n';

/** Its map of packages is committed, and its settings need a variable. */
const repo = project({
  '.gitignore': '.yarn\n',
  '.yarnrc.yml': 'npmAuthToken: "${REGISTRY_TOKEN}"\n',
  'yarn.lock': '',
  'package.json': {
    type: 'module',
    workspaces: ['packages/*'],
    devDependencies: {
      ...pinned('oxlint', 'prettier', 'vitest', 'vite', 'cspell', 'markdownlint-cli2'),
      eslint: MAJORS.current.eslint,
      typescript: MAJORS.previous.typescript,
    },
  },
  'tsconfig.json': { files: [], references: [{ path: 'packages/app' }] },
  'packages/lib/package.json': { name: 'lib', types: 'dist/index.d.ts', dependencies: LIBRARY },
  'packages/lib/tsconfig.json': { compilerOptions },
  'packages/lib/index.ts': 'import { AGENTS } from "package-manager-detector";\n\nexport const first = AGENTS[0];\n',
  'packages/app/package.json': { name: 'app', dependencies: { lib: 'workspace:*' } },
  'packages/app/tsconfig.json': { compilerOptions, references: [{ path: '../lib' }] },
  'packages/app/index.ts': `import { first } from "lib";\n\n${NAME}`,
  'a.test.js': 'import { expect, test } from "vitest";\n\ntest("adds", () => expect(1 + 1).toBe(2));\n',
  '.oxlintrc.json': { categories: { correctness: 'error' } },
  'eslint.config.js': 'export default [{ rules: { "no-debugger": "error" } }];\n',
  '.prettierignore': '*.json\n',
  'cspell.json': {
    files: ['*.md'],
    loadDefaultConfiguration: false,
    flagWords: ['wrold'],
    unknownWords: 'report-flagged',
  },
  'README.md': '# Title\n',
});

function startFrom(files: Files) {
  repo.git('reset', '--hard');
  repo.git('clean', '--force');
  return repo.write(files);
}

describe.runIf(IS_LONG_RUN)("under Plug'n'Play", () => {
  beforeAll(async () => {
    repo.env = { ...(await managerEnv('yarn')), REGISTRY_TOKEN: '' };
    await mustRun(repo, ['yarn', 'install']);
    repo.commit();
  });

  const app = { 'packages/app/index.ts': `import { first } from "lib";\n\n${NAME.replace('string', 'number')}` };
  const lib = { 'packages/lib/index.ts': 'export { nope } from "package-manager-detector";\n' };

  test.each<[string, string, object, Files, string]>([
    ['tsc with references', 'types', {}, app, 'packages/app/index.ts:3:14 TS2322'],
    ['tsc', 'types', { args: ['-p', 'packages/lib'] }, lib, 'packages/lib/index.ts:1:10 TS2305'],
    ['oxlint', 'lint', {}, { 'b.js': 'debugger;\n' }, 'b.js:1:1 eslint(no-debugger)'],
    [
      'ESLint',
      'lint',
      { use: 'eslint', args: ['--max-warnings=0'] },
      { 'b.js': 'debugger;\n' },
      'b.js:1:1 no-debugger',
    ],
    ['Prettier', 'format', {}, { 'b.js': 'let  b\n' }, 'b.js format'],
    ['vitest', 'test', {}, { 'a.test.js': repo.read('a.test.js').replace('(2)', '(3)') }, 'a.test.js:3'],
    ['cspell', 'spell', {}, { 'README.md': '# wrold\n' }, 'README.md:1:3'],
    ['markdownlint-cli2', 'docs', {}, { 'README.md': '#Title\n' }, 'README.md:1:1 MD018'],
  ])('%s passes, writes nothing, and fails on a fault', async (_, slot, entry, fault, said) => {
    startFrom({ 'checkride.config.json': { checks: { [slot]: entry } } });
    expect((await expectGreen(repo, slot)).tool_version).toMatch(/^\d+\./);
    expect(repo.git('status', '--porcelain')).toBe('?? checkride.config.json\n');
    await expectRed(repo.write(fault), slot, said);
  });

  test('type-aware oxlint, which would see no package, is refused', async () => {
    await expectRed(startFrom({ '.oxlintrc.json': { options: { typeAware: true } } }), 'lint', 'nodeLinker');
  });

  test('TypeScript 7, which finds no package, says why', async () => {
    await mustRun(startFrom({}), ['yarn', 'add', '--dev', `typescript@${pinned('typescript')['typescript']}`]);
    await expectRed(repo, 'types', 'cannot find packages');
  });
});
