import validatePackageName from 'validate-npm-package-name';

import { UserError } from '../../../src/model/errors.ts';
import type { Answers } from '../../model.ts';
import { firstAppKind, firstLibrary, layoutOf, managerOf } from './layout.ts';
import { TOOL_PACKAGES } from './versions.ts';

const PLAIN_NAME = /^[a-z\d][a-z\d._-]{0,99}$/;
const RULE = 'Use up to 100 lower-case letters, digits, ".", "_" and "-", starting with a letter or a digit.';

/** A package with one of these names would import itself in place of the dependency. */
const TAKEN = new Set(['checkride', ...TOOL_PACKAGES]);

/** Says why an unscoped package cannot have this name, or returns `undefined` if it can. */
export function packageNameProblem(name: string): string | undefined {
  if (TAKEN.has(name)) return 'the project depends on a package of that name';
  const { errors = [], warnings = [] } = validatePackageName(name);
  return [...errors, ...warnings][0];
}

export function resolveNames(answers: Answers): Answers {
  const [, scopeInName, name = ''] = /^(?:@([^/]+)\/)?(.*)$/s.exec(answers.name) ?? [];
  if (scopeInName !== undefined && answers.scope !== undefined && scopeInName !== answers.scope) {
    throw new UserError(`--name has the scope @${scopeInName}, but --scope is @${answers.scope}. Give one.`);
  }
  const isWorkspace = layoutOf(answers).libs !== undefined;
  const scope = scopeInName ?? answers.scope ?? (isWorkspace ? name : undefined);
  if (!PLAIN_NAME.test(name)) throw new UserError(`"${answers.name}" cannot be a package's name. ${RULE}`);
  if (scope !== undefined && !PLAIN_NAME.test(scope)) throw new UserError(`"${scope}" cannot be a scope. ${RULE}`);
  if (scope === 'types') throw new UserError('The scope @types is for type definitions. Choose another with --scope.');
  const objection = scope === undefined || isWorkspace ? packageNameProblem(name) : undefined;
  if (objection)
    throw new UserError(`"${name}" cannot be this package's name: ${objection}. Choose another with --name.`);
  if (answers.addOns?.includes('library') && firstAppKind(answers) && !firstLibrary(answers))
    throw new UserError(
      '--add library needs a library, and this project would have only an app. Drop --kind or --no-starter.',
    );
  return { ...answers, name, scope, pm: managerOf(answers) };
}
