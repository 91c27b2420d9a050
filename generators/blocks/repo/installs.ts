import { UserError } from '../../../src/model/errors.ts';
import type { Install } from '../../../src/model/install.ts';
import { MANIFEST_FILE } from '../../../src/model/names.ts';
import { findTool } from '../../../src/tools/registry.ts';
import type { Table } from '../../model.ts';
import { MISE_STEP } from '../mise-step.ts';
import { MANAGER_STEPS, setUpNode } from '../ts/manager.ts';

/** The steps that install each package manager and toolchain. */
const SETUP_STEPS: Readonly<Record<string, (install: Install) => readonly Table[]>> = {
  mise: () => [MISE_STEP],
  npm: () => [],
  // The action fails when it is given a version and package.json names another.
  pnpm: ({ version, directory }) => [
    { ...MANAGER_STEPS.pnpm, with: version ? { version } : { package_json_file: `${directory}/package.json` } },
  ],
  yarn: () => [MANAGER_STEPS.yarn],
  bun: () => [MANAGER_STEPS.bun],
  // GitHub's runners come with Go and cargo.
  go: () => [],
  cargo: () => [],
  uv: () => [{ uses: 'astral-sh/setup-uv@v7' }],
};

function setUpSteps(install: Install): readonly Table[] {
  if (Object.hasOwn(SETUP_STEPS, install.tool)) return SETUP_STEPS[install.tool]?.(install) ?? [];
  const step = findTool(install.tool)?.prerequisites?.ci?.setUpStep(install.version);
  if (step) return [step];
  throw new UserError(
    `${MANIFEST_FILE}: "answers.installs" names the unknown tool "${install.tool}". Restore the file from git.`,
  );
}

/**
 * Lists the workflow steps that prepare an adopted repository: each tool is set up once, then each target's commands
 * run.
 */
export function installSteps(installs: readonly Install[], needsNode: boolean): Table[] {
  const unpinned = installs.filter(({ isPinned }) => !isPinned);
  const firstOfEach = unpinned.filter((install) => unpinned.find(({ tool }) => tool === install.tool) === install);
  return [
    ...(needsNode ? [setUpNode()] : [MISE_STEP]),
    ...firstOfEach.flatMap(setUpSteps),
    ...installs.flatMap(({ directory, commands }) =>
      commands.map((run) => (directory === '.' ? { run } : { run, 'working-directory': directory })),
    ),
  ];
}
