import { expect, test } from 'vitest';

import { expectExit } from '../support/exit.ts';
import { BASELINE, linted } from '../support/legacy-repo.ts';

const ONE_ERROR = "export const a: number = 'x';\n";

test.for([
  ['as printed', "Type 'string' is not assignable to type 'number'.", 'File has too many lines (2).'],
  ['without their variable parts', 'Type <type> is not assignable to type <type>.', 'File has too many lines (<n>).'],
])('version 1 keys mask findings whose messages vary, when they hold them %s', async ([, typeError, tooLong]) => {
  const slots = { types: [`a.ts:TS2322:${typeError}`], lint: [`a.ts:eslint(max-lines):${tooLong}`] };
  const files = {
    'a.ts': `${ONE_ERROR}export const b = 1;\n`,
    'tsconfig.json': { compilerOptions: { lib: ['es5'], types: [] } },
    '.oxlintrc.json': { rules: { 'max-lines': ['error', 1] } },
    [BASELINE]: { schema_version: 1, slots },
  };
  const repo = linted(files, { types: 'tsc' }).link(['typescript']);
  expectExit(await repo.cli([], { env: { CI: 'true' } }), 0);
  expect(['types', 'lint'].map((name) => repo.check(name).baselined)).toEqual([1, 1]);
  expectExit(await repo.write({ 'a.ts': `${ONE_ERROR}export const b: string = 1;\n` }).cli(), 1);
  expect([repo.check('types').ok, repo.check('lint').ok]).toEqual([false, true]);
});
