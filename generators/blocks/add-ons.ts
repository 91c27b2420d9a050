import { INSTALLED_BINARY } from '../../src/agents/install/invocation.ts';
import type { SlotName } from '../../src/model/slots.ts';
import type { AddOn, Block, Inputs } from '../model.ts';
import { isAdopted, layoutOf } from './ts/layout.ts';
import { PUBLISHING } from './ts/members.ts';

export const ADD_ON_DESCRIPTIONS: Readonly<Record<AddOn, string>> = {
  library: 'Check the package as it would be published',
  'git-hook': 'Check what is staged before each commit',
  'dependency-updates': 'Weekly pull requests from Dependabot',
  editor: 'Settings and extensions for VS Code',
};

/** The slots that the add-on `library` fills. */
export const LIBRARY_SLOTS: readonly SlotName[] = ['build', 'publint', 'attw', 'pack', 'smoke'];

/** A workspace's library gets the same in its own manifest. */
const library: Block = {
  provide: (inputs) => (isAdopted(inputs) || layoutOf(inputs).libs ? {} : { packageJson: PUBLISHING }),
};

const HOOKS_DIRECTORY = '.githooks';
const USE_HOOKS = `git config core.hooksPath ${HOOKS_DIRECTORY}`;

const gitHook: Block = {
  provide: ({ pm }) => ({
    files: [
      {
        path: `${HOOKS_DIRECTORY}/pre-commit`,
        text: `#!/bin/sh\n# In each clone, turn this on with: ${USE_HOOKS}\nexec ${pm ? INSTALLED_BINARY.npm : 'mise exec -- checkride'} --staged\n`,
        executable: true,
      },
    ],
    words: ['githooks'],
  }),
};

function ecosystemOf({ lang, pm }: Inputs): string {
  if (lang === 'go' || lang === 'rust') return { go: 'gomod', rust: 'cargo' }[lang];
  return pm === 'bun' ? 'bun' : 'npm';
}

const dependencyUpdates: Block = {
  provide(inputs) {
    const update = (ecosystem: string, directories: readonly string[]): object => ({
      'package-ecosystem': ecosystem,
      directories,
      schedule: { interval: 'weekly' },
      // pnpm and yarn refuse a version that is under a day old.
      cooldown: { 'default-days': 3 },
      groups: { minor: { 'update-types': ['minor', 'patch'] } },
    });
    const updates = [
      update(ecosystemOf(inputs), inputs.lang === 'go' ? ['/', '/*/*'] : ['/']),
      ...(inputs.ci ? [update('github-actions', ['/'])] : []),
    ];
    return { files: [{ path: '.github/dependabot.yml', data: { version: 2, updates } }], words: ['cooldown'] };
  },
};

const EDITOR_SUPPORT: Readonly<Record<string, { readonly extensions: string[]; readonly formatter?: string }>> = {
  ts: {
    extensions: ['oxc.oxc-vscode', 'vitest.explorer', 'streetsidesoftware.code-spell-checker'],
    formatter: 'oxc.oxc-vscode',
  },
  go: { extensions: ['golang.go'] },
  rust: { extensions: ['rust-lang.rust-analyzer'] },
};

const editor: Block = {
  provide({ lang }) {
    const { extensions = [], formatter } = EDITOR_SUPPORT[lang] ?? {};
    const settings = { 'editor.formatOnSave': true, 'editor.defaultFormatter': formatter };
    return {
      files: [
        { path: '.vscode/extensions.json', data: { recommendations: extensions } },
        { path: '.vscode/settings.json', data: settings },
      ],
      words: ['streetsidesoftware'],
    };
  },
};

export const ADD_ON_BLOCKS: Readonly<Record<AddOn, Block>> = {
  library,
  'git-hook': gitHook,
  'dependency-updates': dependencyUpdates,
  editor,
};

/** The command that turns the git hook on in this clone. */
export const HOOK_STEP: readonly [string, ...string[]] = ['git', 'config', 'core.hooksPath', HOOKS_DIRECTORY];
