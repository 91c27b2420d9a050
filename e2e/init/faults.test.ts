import { afterEach, beforeAll, describe, expect, it } from 'vitest';

import type { Project } from '../../test/support/project.ts';
import { generatedProject } from '../support/generated.ts';
import { mustRun } from '../support/provision.ts';

type Fault = [title: string, check: string, file: string, text: string];

const FAILING_TEST = "import { expect, it } from 'vitest';\n\nit('adds', () => {\n  expect(1 + 1).toBe(3);\n});\n";

/** `lib` is the directory of a module, `src` a directory that holds modules, and `module` one of those. */
function faultsIn(lib: string, src: string, module: string): Fault[] {
  return [
    ['a type error', 'types', `${lib}/fault.ts`, "export const count: number = 'one';\n"],
    ['a floating promise', 'lint', `${lib}/fault.ts`, 'export function start(): void {\n  Promise.resolve(1);\n}\n'],
    ['a default export', 'struct', `${lib}/fault.ts`, 'export default 1;\n'],
    ['a deep import', 'struct', `${src}/fault.ts`, `export { secret } from './${module}/secret.ts';\n`],
    ['a deep import from test/', 'struct', 'test/e2e/deep.test.ts', `import '../../${lib}/parse.ts';\n`],
    ['a test beside its code', 'struct', `${lib}/fault.test.ts`, FAILING_TEST],
    ['a test loose in test/', 'struct', 'test/fault.test.ts', FAILING_TEST],
    ['an unused file', 'dead', `${lib}/fault.ts`, 'export const unused = 1;\n'],
    ['a failing test', 'test', `${lib}/__tests__/fault.test.ts`, FAILING_TEST],
    ['a skipped heading level', 'docs', 'docs/fault.md', '# Title\n\n### Too deep\n'],
    ['a broken link', 'links', 'docs/fault.md', '# Title\n\n[Gone](gone.md)\n'],
    ['a misspelling', 'spell', `${lib}/fault.ts`, `// We ${['rec', 'ieve'].join('')} it.\n`],
    ['a type error in test/', 'typecheck-tests', 'test/helpers/fault.ts', "export const count: number = 'one';\n"],
  ];
}

const appImports = (lib: string, ...specifiers: string[]) =>
  specifiers.map((from): Fault => [
    `a library that imports ${from}`,
    'struct',
    `${lib}/fault.ts`,
    `import '${from}';\n`,
  ]);

const FAULTS = {
  flat: faultsIn('src/duration', 'src', 'duration'),
  monorepo: [
    ...faultsIn('libs/duration/src', 'apps/cli/src', 'total'),
    ...appImports('libs/duration/src', '@demo/cli', '../../../apps/cli/src/total/index.ts'),
  ],
  hybrid: [
    ...faultsIn('packages/duration/src', 'src', 'total'),
    ...appImports('packages/duration/src', 'demo', '../../../src/index.ts'),
  ],
};

describe.each(Object.entries(FAULTS))('in a %s project', (shape, faults) => {
  let project: Project;
  const check = (name: string) => project.run(['node_modules/.bin/checkride', '--strict', '--only', name]);

  beforeAll(async () => {
    project = await generatedProject(shape);
  });
  afterEach(() => {
    project.git('clean', '--force', '-d');
  });

  it.each(faults)('%s turns %s red', async (_title, name, file, text) => {
    project.write({ [file]: text });
    const { exitCode, stderr } = await check(name);
    expect(exitCode, stderr).toBe(1);
    expect(project.check(name).ok).toBe(false);
    expect(stderr).toContain(file);
  });

  it('untested code misses the coverage threshold', async () => {
    const functions = ['a', 'b', 'c'].map((name) => `export function ${name}(): number {\n  return 1;\n}\n`);
    project.write({ [faults[0][2]]: functions.join('') });
    const { exitCode, stderr } = await check('test');
    expect(exitCode, stderr).toBe(1);
    expect(stderr).toMatch(/Coverage for functions .* does not meet/);
  });

  it("the rules' own cases pass", async () => {
    const { stdout } = await mustRun(project, ['pnpm', 'test:rules']);
    expect(stdout).toContain(`${shape === 'flat' ? 6 : 7} passed; 0 failed`);
  });
});
