import path from 'node:path';

import ignore from 'ignore';

import { renderFiles } from '../../../generators/render.ts';
import { cliInvocationOf } from '../../agents/install/invocation.ts';
import { isDirectory, readText, realPath } from '../../lib/fs/files.ts';
import { isInside } from '../../lib/fs/paths.ts';
import { shellLine } from '../../lib/text.ts';
import type { Creation } from '../../model/creation.ts';
import { UserError } from '../../model/errors.ts';
import { Draft } from '../../project/draft.ts';
import { findRoot } from '../../project/root.ts';
import { detectPackageManager } from '../../toolchain/package-manager.ts';
import { applyProjectStyle } from '../adopt/style.ts';
import { readManifest } from '../manifest.ts';
import { addWords } from './dictionary.ts';
import { findContext } from './kinds/context.ts';
import type { Generator, GeneratorContext } from './kinds/generator.ts';

const MAX_NAME_LENGTH = 50;

export interface Generation {
  readonly creation: Creation;
  readonly notes: readonly string[];
  readonly nextSteps: readonly string[];
}

/** Finds the project around `directory`, which is absolute, or throws `UserError`. */
export function generatorContextAt(directory: string): GeneratorContext {
  if (!isDirectory(directory)) throw new UserError(`${directory} is not a directory. Give --in one that exists.`);
  const here = realPath(directory);
  const root = findRoot(here);
  const context = findContext(root, here, readManifest(root)?.answers);
  if (context) return context;
  throw new UserError(
    `${here} is not in a TypeScript, Go or Rust project. Run from inside one, name one with --in, or create one with "checkride init".`,
  );
}

/** Says what is wrong with a name, by the rules that all generators share. */
export function nameProblem(name: string): string | undefined {
  if (/^[a-z][a-z\d]*([-_][a-z\d]+)*$/.test(name) && name.length <= MAX_NAME_LENGTH) return undefined;
  return `"${name}" cannot be the name. Use lower-case words and hyphens, such as user-store, up to ${MAX_NAME_LENGTH} characters.`;
}

/**
 * Lists the packages that could take the addition: the one that the user is in, or else all those below the user's
 * directory.
 */
export function packagesFor(generator: Generator, context: GeneratorContext): readonly string[] {
  const packages = generator.packages?.(context) ?? [context.top];
  const around = packages
    .filter((parentPackage) => isInside(`/${parentPackage}`, `/${context.here}`))
    .toSorted((a, b) => b.length - a.length);
  if (around.length > 0) return around.slice(0, 1);
  const below = packages.filter((parentPackage) => isInside(`/${context.here}`, `/${parentPackage}`));
  if (below.length > 0) return below;
  throw new UserError(`${context.here} cannot take a ${generator.kind}. Give --in one of ${packages.join(', ')}.`);
}

/** Refuses a file that git ignores, because most checks would not see it either. */
function assertNotIgnored(root: string, files: readonly string[]): void {
  const rules = ignore().add(readText(path.join(root, '.gitignore')) ?? '');
  const hidden = files.find((file) => ignore.isPathValid(file) && rules.ignores(file));
  if (hidden !== undefined) throw new UserError(`.gitignore would hide ${hidden}. Choose another name.`);
}

/** Plans the generator's files and edits. It writes nothing. */
export async function planGeneration(
  context: GeneratorContext,
  generator: Generator,
  name: string,
  parentPackage: string,
): Promise<Generation> {
  const problem = nameProblem(name);
  if (problem) throw new UserError(problem);
  const addition = generator.add(context, name, parentPackage);
  const files = renderFiles(addition.files, {});
  const paths = files.map((file) => file.path);
  const draft = new Draft(context.root);
  const taken = [addition.path, ...paths].find((file) => draft.has(file));
  if (taken !== undefined)
    throw new UserError(`${taken} already exists, and generate never overwrites. Choose another name.`);
  assertNotIgnored(context.root, paths);

  for (const file of files) draft.create(file.path, file.contents);
  addition.wire?.(draft);
  addWords(draft, [name, ...(addition.words ?? [])]);
  applyProjectStyle(draft);
  const { check } = cliInvocationOf(draft, context.answers?.pm ?? (await detectPackageManager(context.root)));
  const changed = draft.toCreation().files.filter(({ action }) => action !== 'keep');
  return {
    creation: { root: draft.root, files: changed },
    notes: addition.note === undefined ? [] : [addition.note],
    nextSteps: [...(addition.install ? [shellLine(addition.install)] : []), check],
  };
}
