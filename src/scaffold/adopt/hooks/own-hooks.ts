import path from 'node:path';

import { readText } from '../../../lib/fs/files.ts';
import { matcher } from '../../../lib/fs/globs.ts';
import { shellLine } from '../../../lib/text.ts';
import { BASELINE_FILE, PRE_COMMIT_FILE, RUNTIME_DIR } from '../../../model/names.ts';
import type { Draft } from '../../../project/draft.ts';
import { checkoutOf } from '../../../project/root.ts';
import { diffChanges } from '../../../report/creation.ts';
import { withMissingLines } from '../../merge/add-missing.ts';
import type { Repository } from '../../../discovery/projects.ts';
import { withIgnoredPaths } from './license-eye.ts';
import { withExclusions } from './pre-commit.ts';

// The adoption commit must pass the repository's own hooks. Where one would reject our files, its config gets the
// smallest edit that leaves them out, and nothing else is checked less.

const LICENSE_EYE_FILE = '.licenserc.yaml';
const SDIST_FILE = 'MANIFEST.in';

/** Where a repository names the programs that check it. */
const isRecipe = matcher([
  '.github/workflows/*.{yml,yaml}',
  '{Makefile,justfile,Justfile,tox.ini,noxfile.py,setup.cfg,pyproject.toml,.gitlab-ci.yml}',
  PRE_COMMIT_FILE,
]);

interface HookContext {
  readonly draft: Draft;
  /** The files that adoption adds, from the project root. */
  readonly added: readonly string[];
  /** The first of the repository's recipes that names a program. */
  recipeWith(program: RegExp): string | undefined;
}

const outsideRuntime = (files: readonly string[]): string[] =>
  files.filter((file) => !file.startsWith(`${RUNTIME_DIR}/`));

function forPreCommit({ draft, added }: HookContext): string[] {
  const top = checkoutOf(draft.root);
  const file = path.relative(draft.root, path.join(top, PRE_COMMIT_FILE));
  const before = draft.read(file);
  if (before === undefined) return [];
  const { text, left } = withExclusions(
    before,
    added.map((name) => path.relative(top, path.join(draft.root, name))),
  );
  if (text !== before) draft.write(file, text);
  return left.map((step) => `In ${file}, ${step}.`);
}

function forLicenseEye({ draft, added }: HookContext): string[] {
  const before = draft.read(LICENSE_EYE_FILE);
  if (before === undefined) return [];
  const globs = [`${RUNTIME_DIR}/**`, ...outsideRuntime(added)];
  const text = withIgnoredPaths(before, globs);
  if (text === undefined) return [`In ${LICENSE_EYE_FILE}, add ${globs.join(', ')} to "paths-ignore".`];
  draft.write(LICENSE_EYE_FILE, text);
  return [];
}

/** check-manifest wants each file in git to be in the source distribution, or left out by name. */
function forCheckManifest(context: HookContext): string[] {
  const { draft, added } = context;
  if (!context.recipeWith(/\bcheck-manifest\b/)) return [];
  const files = outsideRuntime(added).filter((file) => !/^\.(\.|github)\/|^\.gitignore$/.test(file));
  const lines = `prune ${RUNTIME_DIR}\nexclude ${files.join(' ')}\n`;
  if (!draft.has(SDIST_FILE)) return [`Have check-manifest ignore ${RUNTIME_DIR}/** and ${files.join(', ')}.`];
  draft.edit(SDIST_FILE, (text = '') => (text.includes(RUNTIME_DIR) ? undefined : withMissingLines(text, lines)));
  return [];
}

/** addlicense skips our scripts, which say that they are generated. It has no config, so the rest need its header. */
function forAddlicense(context: HookContext): string[] {
  const bare = context.added.filter((file) => /\.(ya?ml|toml)$/.test(file));
  const recipe = bare.length > 0 && context.recipeWith(/addlicense/);
  return recipe ? [`${recipe} runs addlicense. Have it add your header to ${bare.join(', ')}.`] : [];
}

/** Who holds the copyright, and under which licence, is for the maintainers to state. */
function forReuse(context: HookContext): string[] {
  const { draft, added } = context;
  if (
    !['REUSE.toml', '.reuse/dep5'].some((file) => draft.has(file)) &&
    !context.recipeWith(/\breuse(-action|-tool| lint)/)
  )
    return [];
  const paths = shellLine([`${RUNTIME_DIR}/**`, ...outsideRuntime(added)]);
  return [`REUSE needs a copyright and a licence for these, unless an annotation of yours covers them: ${paths}`];
}

/** Makes the repository's hooks accept the draft's new files. It returns the edits, and what is left to the user. */
export function satisfyOwnHooks(draft: Draft, { root, files }: Repository): string[] {
  const { files: changes } = draft.toCreation();
  const created = changes.filter(({ action }) => action === 'create').map((change) => change.path);
  if (created.length === 0) return [];
  // A file that got the repository's licence notice needs no exception.
  const hasNotice = (file: string): boolean =>
    file.endsWith('.yml') && /^#.*(copyright|licen[cs]e)/im.test(draft.read(file) ?? '');
  const context: HookContext = {
    draft,
    added: [...created.filter((file) => !hasNotice(file)), BASELINE_FILE],
    recipeWith: (program) =>
      files.find((file) => isRecipe(file) && program.test(readText(path.join(root, file)) ?? '')),
  };
  const advice = [forPreCommit, forLicenseEye, forCheckManifest, forAddlicense, forReuse].flatMap((one) =>
    one(context),
  );
  const known = new Set(changes.map((change) => change.path));
  const edits = draft.toCreation().files.filter((change) => change.action === 'update' && !known.has(change.path));
  const diff = diffChanges({ root, files: edits }).trimEnd();
  return [...(diff ? [`So that your own hooks accept checkride's files:\n${diff}\n`] : []), ...advice];
}
