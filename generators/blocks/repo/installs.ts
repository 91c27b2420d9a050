import type { Install, Table } from '../../model.ts';
import { MANAGER_STEPS, setUpNode } from '../ts/manager.ts';

export const MISE_STEP: Table = { uses: 'jdx/mise-action@v3' };

// The wrappers of the Terraform actions add text to a tool's output, and change its exit code.
const SET_UP: Readonly<Record<Install['tool'], (install: Install) => readonly Table[]>> = {
  mise: () => [MISE_STEP],
  npm: () => [],
  // The action fails when it is given a version and package.json names another.
  pnpm: ({ version, directory }) => [
    { ...MANAGER_STEPS.pnpm, with: version ? { version } : { package_json_file: `${directory}/package.json` } },
  ],
  yarn: () => [MANAGER_STEPS.yarn],
  bun: () => [MANAGER_STEPS.bun],
  // GitHub's runners have these two.
  go: () => [],
  cargo: () => [],
  uv: () => [{ uses: 'astral-sh/setup-uv@v7' }],
  terraform: ({ version }) => [
    { uses: 'hashicorp/setup-terraform@v3', with: { terraform_version: version, terraform_wrapper: false } },
  ],
  tofu: ({ version }) => [{ uses: 'opentofu/setup-opentofu@v1', with: { tofu_version: version, tofu_wrapper: false } }],
  tflint: () => [{ uses: 'terraform-linters/setup-tflint@v4' }],
};

/** The workflow steps that ready an adopted repository for its checks: each tool once, then each part's commands. */
export function installSteps(installs: readonly Install[], needsNode: boolean): Table[] {
  const unpinned = installs.filter(({ isPinned }) => !isPinned);
  const firstOfEach = unpinned.filter((install) => unpinned.find(({ tool }) => tool === install.tool) === install);
  return [
    ...(needsNode ? [setUpNode()] : [MISE_STEP]),
    ...firstOfEach.flatMap((install) => SET_UP[install.tool](install)),
    ...installs.flatMap(({ directory, commands }) =>
      commands.map((run) => (directory === '.' ? { run } : { run, 'working-directory': directory })),
    ),
  ];
}
