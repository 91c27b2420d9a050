import fs from 'node:fs';
import path from 'node:path';

import { serialize } from '../../../generators/serialize.ts';
import { isDirectory } from '../../lib/fs/files.ts';
import { tryGit } from '../../lib/git/git.ts';
import { packageRoot } from '../../model/build.ts';
import type { Creation } from '../../model/creation.ts';
import { UserError } from '../../model/errors.ts';
import type { Io } from '../../model/io.ts';
import { RUNTIME_DIR } from '../../model/names.ts';
import { Draft } from '../../project/draft.ts';
import { checkoutOf, findRoot } from '../../project/root.ts';
import { addRuntime } from '../../scaffold/runtime.ts';
import { LOCAL_SETTINGS_FILE, projectRoot, PROSECHECK_DIR, RULES_FILE, SHARED_SETTINGS_FILE } from '../paths.ts';
import { defaultBranch } from '../scope/base.ts';
import { withSetting } from './edit-settings.ts';
import { ignoreInGit } from './gitignore.ts';
import { type WorkflowKind, workflowsFor } from './workflows.ts';

export interface InitRequest {
  /** Also writes a starter `RULES.md`. */
  readonly rules?: boolean;
  readonly githubActions?: boolean;
  readonly githubActionsIncremental?: boolean;
  readonly githubActionsHashCheck?: boolean;
  /** The workflows upload their results to code scanning. */
  readonly sarif?: boolean;
}

const OWN_RUNTIME_DIR = `${PROSECHECK_DIR}/runtime`;

function workflowKindsOf({
  githubActions,
  githubActionsIncremental,
  githubActionsHashCheck,
  sarif,
}: InitRequest): WorkflowKind[] {
  if (sarif && !githubActions && !githubActionsIncremental) {
    throw new UserError('--sarif changes a workflow. Add --github-actions or --github-actions-incremental.');
  }
  return [
    ...(githubActions ? (['full'] as const) : []),
    ...(githubActionsIncremental ? (['incremental'] as const) : []),
    ...(githubActionsHashCheck ? (['hash-check'] as const) : []),
  ];
}

function tarballsIn(draft: Draft, directory: string): string[] {
  const absolute = path.join(draft.root, directory);
  const names = isDirectory(absolute) ? fs.readdirSync(absolute) : [];
  return names.filter((name) => /^checkride-.*\.tgz$/.test(name)).map((name) => path.join(directory, name));
}

/** Gives the directory of the package that CI runs: the one checkride vendored, or else a copy of this build. */
function vendorRuntime(draft: Draft, directory: string): string {
  const [shared, own] = [path.join(directory, RUNTIME_DIR), path.join(directory, OWN_RUNTIME_DIR)];
  const earlier = tarballsIn(draft, own);
  if (earlier.length === 0 && tarballsIn(draft, shared).length === 1) return shared;
  const { tarball } = addRuntime(draft, own);
  for (const file of earlier) if (file !== tarball) draft.remove(file);
  return own;
}

export interface ProsecheckInitPlan {
  readonly creation: Creation;
  readonly nextSteps: readonly string[];
}

/** Adds what is missing. Of what exists, it edits only the config, to switch on the last-run file. */
export async function planProsecheckInit(request: InitRequest, io: Io): Promise<ProsecheckInitPlan> {
  const kinds = workflowKindsOf(request);
  const nearest = findRoot(io.cwd);
  const root = fs.existsSync(path.join(nearest, RUNTIME_DIR)) ? nearest : projectRoot(io.cwd);
  // Workflows belong at the top of the repository, which may be above the project.
  const draft = new Draft(checkoutOf(root));
  const directory = path.relative(draft.root, root);
  const inProject = (file: string): string => path.join(directory, file);

  const context = { cwd: root, env: io.env, signal: io.signal };
  const baseBranch =
    (await defaultBranch(context)) ?? ((await tryGit(context, 'branch', '--show-current'))?.trim() || 'main');
  draft.create(inProject(SHARED_SETTINGS_FILE), serialize(SHARED_SETTINGS_FILE, { baseBranch }));
  ignoreInGit(draft, inProject(LOCAL_SETTINGS_FILE));
  if (request.rules) {
    draft.create(
      inProject(RULES_FILE),
      fs.readFileSync(path.join(packageRoot(), 'templates/prosecheck/starter-rules.md'), 'utf8'),
    );
  }
  if (kinds.some((kind) => kind !== 'full')) {
    const key = ['environments', 'interactive', 'lastRun', 'write'];
    draft.edit(inProject(SHARED_SETTINGS_FILE), (text) => withSetting(text, key, true, SHARED_SETTINGS_FILE));
  }
  if (kinds.length > 0) {
    const inputs = { directory, runtimeDir: vendorRuntime(draft, directory), uploadsSarif: request.sarif ?? false };
    for (const [file, workflow] of kinds.flatMap((kind) => workflowsFor(kind, inputs)))
      draft.create(file, serialize(file, workflow));
  }
  const nextSteps = [
    `Write your rules in ${RULES_FILE}, then run "prosecheck lint".`,
    ...(kinds.some((kind) => kind !== 'hash-check') ? ['Add the repository secret ANTHROPIC_API_KEY.'] : []),
    ...(kinds.includes('incremental') ? ['Turn on the merge queue, and require the check "prosecheck".'] : []),
    ...(kinds.length > 0 ? [`Commit ${inProject(PROSECHECK_DIR)}/ and .github/workflows/.`] : []),
  ];
  return { creation: draft.toCreation(), nextSteps };
}
