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
import { addWords } from './kinds/dictionary.ts';
import type { Generator, GeneratorContext } from './kinds/generator.ts';
import { locate } from './kinds/site.ts';

const MAX_NAME_LENGTH = 50;

export interface Generation {
  readonly creation: Creation;
  readonly notes: readonly string[];
  readonly nextSteps: readonly string[];
}

/** Finds the project around `directory`, which is absolute, or throws `UserError`. */
export function siteAt(directory: string): GeneratorContext {
  if (!isDirectory(directory)) throw new UserError(`${directory} is not a directory. Give --in one that exists.`);
  const here = realPath(directory);
  const root = findRoot(here);
  const site = locate(root, here, readManifest(root)?.answers);
  if (site) return site;
  throw new UserError(
    `${here} is not in a TypeScript, Go or Rust project. Run from inside one, name one with --in, or create one with "checkride init".`,
  );
}

/** Says what is wrong with a name, by the rules that all generators share. */
export function faultInName(name: string): string | undefined {
  if (/^[a-z][a-z\d]*([-_][a-z\d]+)*$/.test(name) && name.length <= MAX_NAME_LENGTH) return undefined;
  return `"${name}" cannot be the name. Use lower-case words and hyphens, such as user-store, up to ${MAX_NAME_LENGTH} characters.`;
}

/**
 * Lists the packages that could take the addition: the one that the user is in, or else all those below the user's
 * directory.
 */
export function homesFor(generator: Generator, site: GeneratorContext): readonly string[] {
  const homes = generator.homes?.(site) ?? [site.top];
  const around = homes.filter((home) => isInside(`/${home}`, `/${site.here}`)).toSorted((a, b) => b.length - a.length);
  if (around.length > 0) return around.slice(0, 1);
  const below = homes.filter((home) => isInside(`/${site.here}`, `/${home}`));
  if (below.length > 0) return below;
  throw new UserError(`${site.here} cannot take a ${generator.kind}. Give --in one of ${homes.join(', ')}.`);
}

/** Refuses a file that git ignores, because most checks would not see it either. */
function assertNotIgnored(root: string, files: readonly string[]): void {
  const rules = ignore().add(readText(path.join(root, '.gitignore')) ?? '');
  const hidden = files.find((file) => ignore.isPathValid(file) && rules.ignores(file));
  if (hidden !== undefined) throw new UserError(`.gitignore would hide ${hidden}. Choose another name.`);
}

/** Plans the generator's files and edits. It writes nothing. */
export async function planGeneration(
  site: GeneratorContext,
  generator: Generator,
  name: string,
  home: string,
): Promise<Generation> {
  const fault = faultInName(name);
  if (fault) throw new UserError(fault);
  const addition = generator.add(site, name, home);
  const files = await renderFiles(addition.files, {});
  const paths = files.map((file) => file.path);
  const draft = new Draft(site.root);
  const taken = [addition.path, ...paths].find((file) => draft.has(file));
  if (taken !== undefined)
    throw new UserError(`${taken} already exists, and generate never overwrites. Choose another name.`);
  assertNotIgnored(site.root, paths);

  for (const file of files) draft.create(file.path, file.contents);
  addition.wire?.(draft);
  addWords(draft, [name, ...(addition.words ?? [])]);
  applyProjectStyle(draft);
  const { check } = cliInvocationOf(draft, site.answers?.pm ?? (await detectPackageManager(site.root)));
  const changed = draft.toCreation().files.filter(({ action }) => action !== 'keep');
  return {
    creation: { root: draft.root, files: changed },
    notes: addition.note === undefined ? [] : [addition.note],
    nextSteps: [...(addition.install ? [shellLine(addition.install)] : []), check],
  };
}
