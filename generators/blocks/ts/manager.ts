import type { PackageManager } from '../../../src/core/slots.ts';
import { scriptCommand } from '../../../src/toolchain/package-manager.ts';
import type { Answers, Block, Parts } from '../../model.ts';
import { NODE_VERSION } from '../repo/mise.ts';
import { managerOf, workspaceGlobs } from './layout.ts';
import { MANAGER_PINS } from './versions.ts';

/** Its install script puts the native binary in place. */
const NEEDS_SCRIPT = '@ast-grep/cli';

function setUpNode(cache?: PackageManager): Parts['ciSteps'][number] {
  return { uses: 'actions/setup-node@v6', with: { 'node-version': NODE_VERSION, cache } };
}

const BY_MANAGER: Readonly<Record<PackageManager, (workspaces: readonly string[]) => Partial<Parts>>> = {
  pnpm: (packages) => ({
    files: [
      {
        path: 'pnpm-workspace.yaml',
        data: {
          packages,
          allowBuilds: { [NEEDS_SCRIPT]: true },
          permissions: { fallow: { skills: false } },
          saveExact: true,
          verifyDepsBeforeRun: false,
        },
      },
    ],
    ciSteps: [
      { uses: 'pnpm/action-setup@v4', with: { version: MANAGER_PINS.pnpm.version } },
      setUpNode('pnpm'),
      { run: 'pnpm install --frozen-lockfile' },
    ],
  }),
  npm: () => ({
    files: [{ path: '.npmrc', text: 'save-exact=true\n' }],
    packageJson: { allowScripts: { [NEEDS_SCRIPT]: true } },
    ciSteps: [setUpNode('npm'), { run: 'npm ci' }],
  }),
  yarn: () => ({
    files: [
      { path: '.yarnrc.yml', data: { nodeLinker: 'node-modules', defaultSemverRangePrefix: '' } },
      // Without a lockfile, yarn takes a directory above for the project.
      { path: 'yarn.lock', text: '', starter: true },
    ],
    packageJson: { dependenciesMeta: { [NEEDS_SCRIPT]: { built: true } } },
    ignore: ['.yarn/'],
    ciSteps: [setUpNode(), { run: 'corepack enable' }, { run: 'yarn install --immutable' }],
  }),
  bun: () => ({
    files: [{ path: 'bunfig.toml', data: { install: { exact: true } } }],
    packageJson: { trustedDependencies: [NEEDS_SCRIPT] },
    ciSteps: [setUpNode(), { uses: 'oven-sh/setup-bun@v2' }, { run: 'bun install --frozen-lockfile' }],
  }),
};

/** The words before checkride's own arguments. None of them falls back to a registry, as `npx` would. */
export function checkrideCommand(answers: Answers): string {
  const pm = managerOf(answers);
  return `${scriptCommand(pm, 'check')}${pm === 'npm' ? ' --' : ''}`;
}

export const manager: Block = {
  provide(inputs) {
    const pm = managerOf(inputs);
    const { version } = MANAGER_PINS[pm];
    const workspaces = workspaceGlobs(inputs);
    const own = BY_MANAGER[pm](workspaces);
    return {
      ...own,
      packageJson: {
        // pnpm would download that very version before doing anything, where any from 9 on will do.
        ...(pm !== 'pnpm' && { packageManager: `${pm}@${version}` }),
        ...(pm !== 'pnpm' && workspaces.length > 0 && { workspaces }),
        ...own.packageJson,
      },
      mise: { tools: { [pm]: version } },
      words: [pm],
    };
  },
};
