import type { PackageManager } from '../../../src/model/slots.ts';
import { scriptCommand } from '../../../src/toolchain/package-manager.ts';
import type { Answers, Block, Contributions } from '../../model.ts';
import { NODE_VERSION } from '../node-version.ts';
import { managerOf, workspaceGlobs } from './layout.ts';
import { MANAGER_PINS } from './versions.ts';

/** This package needs its install script, which puts the native binary in place. */
export const NEEDS_SCRIPT = '@ast-grep/cli';

export const MANAGER_STEPS = {
  pnpm: { uses: 'pnpm/action-setup@v4', with: { version: MANAGER_PINS.pnpm.version } },
  yarn: { run: 'corepack enable' },
  bun: { uses: 'oven-sh/setup-bun@v2' },
};

export const FROZEN_INSTALL: Readonly<Record<PackageManager, string>> = {
  pnpm: 'pnpm install --frozen-lockfile',
  npm: 'npm ci',
  yarn: 'yarn install --immutable',
  bun: 'bun install --frozen-lockfile',
};

export function setUpNode(cache?: PackageManager): Contributions['ciSteps'][number] {
  return { uses: 'actions/setup-node@v6', with: { 'node-version': NODE_VERSION, cache } };
}

const BY_MANAGER: Readonly<Record<PackageManager, (workspaces: readonly string[]) => Partial<Contributions>>> = {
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
    ciSteps: [MANAGER_STEPS.pnpm, setUpNode('pnpm')],
  }),
  npm: () => ({
    files: [{ path: '.npmrc', text: 'save-exact=true\n' }],
    packageJson: { allowScripts: { [NEEDS_SCRIPT]: true } },
    ciSteps: [setUpNode('npm')],
  }),
  yarn: () => ({
    files: [
      { path: '.yarnrc.yml', data: { nodeLinker: 'node-modules', defaultSemverRangePrefix: '' } },
      // Without a lockfile, yarn may mistake a parent directory for the project.
      { path: 'yarn.lock', text: '', starter: true },
    ],
    packageJson: { dependenciesMeta: { [NEEDS_SCRIPT]: { built: true } } },
    ignore: ['.yarn/'],
    ciSteps: [setUpNode(), MANAGER_STEPS.yarn],
  }),
  bun: () => ({
    files: [{ path: 'bunfig.toml', data: { install: { exact: true } } }],
    packageJson: { trustedDependencies: [NEEDS_SCRIPT] },
    ciSteps: [setUpNode(), MANAGER_STEPS.bun],
  }),
};

/** Returns the command that starts the project's own checkride. Unlike `npx`, it never falls back to a registry. */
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
        // pnpm gets no `packageManager`, because it would download that exact version when any from 9 on will do.
        ...(pm !== 'pnpm' && { packageManager: `${pm}@${version}` }),
        ...(pm !== 'pnpm' && workspaces.length > 0 && { workspaces }),
        ...own.packageJson,
      },
      ciSteps: [...(own.ciSteps ?? []), { run: FROZEN_INSTALL[pm] }],
      mise: { tools: { [pm]: version } },
      words: [pm],
    };
  },
};
