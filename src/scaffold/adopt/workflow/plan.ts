import path from 'node:path';

import type { Answers, WorkflowChoices } from '../../../../generators/model.ts';
import { readText } from '../../../lib/fs/files.ts';
import { relativePath } from '../../../lib/fs/paths.ts';
import type { Install } from '../../../model/install.ts';
import { PRE_COMMIT_FILE, WORKFLOWS_DIR } from '../../../model/names.ts';
import type { Draft } from '../../../project/draft.ts';
import { checkoutOf } from '../../../project/root.ts';
import type { Repository } from '../../../discovery/projects.ts';
import { actionPins, licenseHeader, readWorkflows } from './existing.ts';
import { withVersions } from './versions.ts';

/** The first name that is free, or whose workflow runs checkride in this directory already. */
function freeFile(draft: Draft, directory: string): string {
  const suffix = directory === '.' ? '' : `-${directory.replaceAll(/[^\w-]+/g, '-')}`;
  const workflows = path.relative(draft.root, path.join(checkoutOf(draft.root), WORKFLOWS_DIR));
  for (let attempt = 0; ; attempt += 1) {
    const name = `${attempt === 0 ? 'check' : 'checkride'}${suffix}${attempt > 1 ? `-${attempt}` : ''}`;
    const file = `${workflows}/${name}.yml`;
    const text = draft.read(file);
    if (text === undefined ? !draft.has(`${workflows}/${name}.yaml`) : isOurs(text, directory)) return file;
  }
}

function isOurs(text: string, directory: string): boolean {
  return text.includes('checkride') && (directory === '.' || text.includes(`working-directory: ${directory}`));
}

/** Chooses where an adopted repository's workflow goes, and the versions that it sets up. */
export function planWorkflow(
  draft: Draft,
  repository: Repository,
  installs: readonly Install[],
): Pick<Answers, 'installs' | 'workflow'> {
  const workflows = readWorkflows(repository);
  const directory = relativePath(checkoutOf(draft.root), draft.root);
  const workflow: WorkflowChoices = {
    file: freeFile(draft, directory),
    directory,
    pins: actionPins(workflows),
    header: licenseHeader(workflows),
  };
  return { installs: withVersions(installs, repository, workflows), workflow };
}

/** Names the actions that we could not pin, in a repository that wants every action pinned to a commit. */
export function unpinnedActionNotes(draft: Draft, repository: Repository, { file, pins }: WorkflowChoices): string[] {
  const hooks = readText(path.join(checkoutOf(draft.root), PRE_COMMIT_FILE)) ?? '';
  const usesZizmor = [hooks, ...readWorkflows(repository).map(({ text }) => text)].some((one) =>
    one.includes('zizmor'),
  );
  const unpinned = new Set(draft.read(file)?.match(/(?<=uses: )\S+@v\d+$/gm));
  if (unpinned.size === 0 || !(usesZizmor || Object.keys(pins).length > 0)) return [];
  return [
    `Your workflows have no pinned commit for ${[...unpinned].join(', ')}. Before you commit, pin each in ${file}, by hand or with "pinact run".`,
  ];
}
