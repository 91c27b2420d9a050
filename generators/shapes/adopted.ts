import { INSTALLED_BINARY, LAUNCHER } from '../../src/agents/install/invocation.ts';
import { CONFIG_FILE, OUT_DIR } from '../../src/model/names.ts';
import { launcher } from '../blocks/mise/launcher.ts';
import { gitignore } from '../blocks/repo/gitignore.ts';
import { hasOlderNode, installSteps } from '../blocks/repo/installs.ts';
import { workflow } from '../blocks/repo/workflow.ts';
import { rootPackage, runtimeDependency } from '../blocks/ts/package.ts';
import type { Block, Inputs } from '../model.ts';

/** A repository with a `package.json` at its root gets checkride as a dev dependency. */
const asDependency: Block = {
  provide: (inputs) => ({
    packageJson: { scripts: { check: 'checkride' } },
    devDependencies: runtimeDependency(inputs),
    config: rootPackage.provide?.(inputs).config ?? {},
  }),
  assemble: ({ packageJson, devDependencies }) => [
    {
      path: 'package.json',
      data: { ...packageJson, ...(Object.keys(devDependencies).length > 0 && { devDependencies }) },
    },
  ],
};

const sharedFiles: Block = {
  provide: () => ({ ignore: [`${OUT_DIR}/`], words: ['checkride'] }),
  assemble: (contributions, inputs) => [
    {
      path: CONFIG_FILE,
      data: {
        ...contributions.config,
        ...(Object.keys(contributions.checks).length > 0 && { checks: contributions.checks }),
      },
    },
    ...(gitignore.assemble?.(contributions, inputs) ?? []),
    ...(Object.keys(contributions.mise).length > 0 ? [{ path: 'mise.toml', data: contributions.mise }] : []),
  ],
};

function checkrideInWorkflow(inputs: Inputs): string {
  const { pm, withoutMise, tarball } = inputs;
  if (pm) return INSTALLED_BINARY[pm];
  // `mise exec` would put the repository's older Node first again.
  return withoutMise || (tarball !== undefined && hasOlderNode(inputs)) ? LAUNCHER : 'mise exec -- checkride';
}

/** The steps are listed last, because any block may pin a tool with mise. */
const adoptedWorkflow: Block = {
  assemble(contributions, inputs) {
    const { pm, withoutMise, workflow: choices } = inputs;
    const pinsTools = choices !== undefined && Object.keys(contributions.mise).length > 0;
    const needs = pm || withoutMise ? ['node', ...(pinsTools ? ['mise'] : [])] : ['mise'];
    const ciSteps = [...installSteps(inputs, needs), ...contributions.ciSteps];
    return workflow(checkrideInWorkflow).assemble?.({ ...contributions, ciSteps }, inputs) ?? [];
  },
};

/**
 * Lists the blocks of an adopted repository. Where the repository already has one of their files, the rendered text is
 * only what checkride adds to it.
 */
export function adoptedBlocks({ pm }: Inputs): Block[] {
  return [pm === undefined ? launcher : asDependency, sharedFiles, adoptedWorkflow];
}
