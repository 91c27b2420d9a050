import path from 'node:path';

import semver from 'semver';

import { shellLine } from '../../../src/lib/text.ts';
import { UserError } from '../../../src/model/errors.ts';
import type { Install } from '../../../src/model/install.ts';
import { MANIFEST_FILE, TOOL_NODE_VARIABLE } from '../../../src/model/names.ts';
import { findTool } from '../../../src/tools/registry.ts';
import type { Answers, Table } from '../../model.ts';
import { MISE_STEP } from '../mise-step.ts';
import { MANAGER_STEPS, setUpNode } from '../ts/manager.ts';

const withInputs = (step: Table, inputs: Table | undefined): Table => (inputs ? { ...step, with: inputs } : step);

/** The steps that install each package manager and toolchain. `top` is the project, from the top of the checkout. */
const SETUP_STEPS: Readonly<Record<string, (install: Install, top: string) => readonly Table[]>> = {
  mise: (_install, top) => [withInputs(MISE_STEP, top === '.' ? undefined : { working_directory: top })],
  node: ({ inputs }) => [withInputs(setUpNode(), inputs)],
  npm: () => [],
  pnpm: ({ version, inputs, directory }) => [
    withInputs(
      MANAGER_STEPS.pnpm,
      inputs ?? (version ? { version } : { package_json_file: `${directory}/package.json` }),
    ),
  ],
  yarn: ({ version }) => [
    MANAGER_STEPS.yarn,
    ...(version ? [{ run: shellLine(['corepack', 'prepare', '--activate', `yarn@${version}`]) }] : []),
  ],
  bun: ({ inputs }) => [withInputs(MANAGER_STEPS.bun, inputs)],
  // GitHub's runners come with a Go, and with rustup, which follows rust-toolchain.toml.
  go: ({ inputs }) => (inputs ? [{ uses: 'actions/setup-go@v6', with: inputs }] : []),
  cargo: () => [],
  uv: ({ inputs }) => [withInputs({ uses: 'astral-sh/setup-uv@v7' }, inputs)],
};

function setUpSteps(install: Install, top: string): readonly Table[] {
  if (Object.hasOwn(SETUP_STEPS, install.tool)) return SETUP_STEPS[install.tool]?.(install, top) ?? [];
  const step = findTool(install.tool)?.prerequisites?.ci?.setUpStep(install.version);
  if (step) return [step];
  throw new UserError(
    `${MANIFEST_FILE}: "answers.installs" names the unknown tool "${install.tool}". Restore the file from git.`,
  );
}

/** Whether the repository's Node may be too old for checkride, as one named `lts/iron` is. A range gets its newest. */
export function hasOlderNode({ installs = [] }: Answers): boolean {
  const version = installs.find(({ tool }) => tool === 'node')?.version;
  if (version === undefined || /^(lts\/\*|latest|current|node)$/.test(version)) return false;
  return !semver.validRange(version) || !semver.intersects(version, '>=22.18');
}

const SECOND_NODE: readonly Table[] = [
  {
    name: 'Keep this Node for the tools',
    run: `echo "${TOOL_NODE_VARIABLE}=$(node -p process.execPath)" >> "$GITHUB_ENV"`,
  },
  { name: 'Set up a newer Node for checkride', ...setUpNode() },
];

/**
 * Lists the workflow steps that prepare an adopted repository: each tool is set up once, then each target's commands
 * run. `needs` are the tools to set up whatever the targets install.
 */
export function installSteps(answers: Answers, needs: readonly string[]): Table[] {
  const { installs = [], workflow } = answers;
  const top = workflow?.directory ?? '.';
  // Node comes first, so that a Node which mise pins takes its place.
  const own = needs.map(
    (name) => installs.find(({ tool }) => tool === name) ?? { tool: name, directory: '.', commands: [] },
  );
  const isNode = ({ tool }: Install): number => Number(tool === 'node');
  const unpinned = [...own, ...installs.filter(({ isPinned }) => !isPinned)].toSorted((a, b) => isNode(b) - isNode(a));
  const firstOfEach = unpinned.filter(
    (install, index) => unpinned.findIndex(({ tool }) => tool === install.tool) === index,
  );
  return [
    ...firstOfEach.flatMap((install) => setUpSteps(install, top)),
    ...installs.flatMap(({ directory, commands }) =>
      commands.map((run) =>
        directory === '.' ? { run } : { run, 'working-directory': path.posix.join(top, directory) },
      ),
    ),
    ...(hasOlderNode(answers) ? SECOND_NODE : []),
  ];
}
