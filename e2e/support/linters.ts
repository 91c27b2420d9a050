import { expect } from 'vitest';

import { VERSION } from '../../src/model/build.ts';
import { repoWith } from '../../test/support/adopt.ts';
import { type Edit, guardEach } from '../../test/support/guard.ts';
import type { Files } from '../../test/support/project.ts';
import { npmTools } from './provision.ts';

/** A committed repository that depends on these exact versions, and has them installed. */
export async function repoUsing(
  packages: Record<string, string>,
  scripts: Record<string, string>,
  files: Files,
  manifest = {},
) {
  const devDependencies = { checkride: VERSION, ...packages };
  return repoWith(
    scripts,
    { '.gitignore': 'node_modules\n', ...files },
    { type: 'module', devDependencies, ...manifest },
  )
    .link(Object.keys(packages), await npmTools(packages))
    .commit();
}

/** Guard must report each edit once, with this text, or not at all where there is none. */
export async function expectGuardSays(cases: [edit: Edit, text?: string][]) {
  expect(await guardEach(cases.map(([edit]) => edit))).toEqual(
    cases.map(([, text]) => (text === undefined ? [] : [expect.stringContaining(text)])),
  );
}
