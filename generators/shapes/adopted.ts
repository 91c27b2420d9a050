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
    ciSteps: installSteps(inputs, 'node'),
  }),
  assemble: ({ packageJson, devDependencies }) => [
    {
      path: 'package.json',
      data: { ...packageJson, ...(Object.keys(devDependencies).length > 0 && { devDependencies }) },
    },
  ],
};

/** A repository without a `package.json` gets a launcher script. */
const asLauncher: Block = {
  provide: (inputs) => ({
    ...launcher.provide?.(inputs),
    ciSteps: installSteps(inputs, inputs.withoutMise ? 'node' : 'mise'),
  }),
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

/**
 * Lists the blocks of an adopted repository. Where the repository already has one of their files, the rendered text is
 * only what checkride adds to it.
 */
export function adoptedBlocks(inputs: Inputs): Block[] {
  const { pm, withoutMise, tarball } = inputs;
  // `mise exec` would put the repository's older Node first again.
  const isDirect = withoutMise === true || (tarball !== undefined && hasOlderNode(inputs));
  return pm === undefined
    ? [asLauncher, sharedFiles, workflow(() => (isDirect ? LAUNCHER : 'mise exec -- checkride'))]
    : [asDependency, sharedFiles, workflow(() => INSTALLED_BINARY[pm])];
}
