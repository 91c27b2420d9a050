import type { Pack } from '../pack.ts';
import { typeGenerator } from './shared/type-generators.ts';

export const tsPack: Pack = {
  name: 'ts',
  markers: ['package.json', 'pnpm-workspace.yaml', 'tsconfig.json'],
  extensions: ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'],
  guard: {
    workspace: {
      sections: { 'pnpm-workspace.yaml': /^(?=packages$|auditConfig\.)/, 'package.json': /^(?=workspaces)/ },
      standalone: true,
    },
  },
  suppressions: {
    comments: {
      'coverage-line': /^(?:v8|c8|istanbul|node:coverage)\s+ignore\s+(?:next|if|else)\b/,
      'coverage-range': /^(?:v8|c8|istanbul|node:coverage)\s+(?:ignore\s+(?:start|file)|disable)\b/,
    },
  },
  typeGenerator,
  knownCommands: {
    tsgo: { slot: 'types', readOnly: '--noEmit', fillsSlot: true },
    tsd: { slot: 'types' },
    standard: { slot: 'lint', fillsSlot: true },
    'ts-standard': { slot: 'lint', fillsSlot: true },
    next: { slot: 'lint', subcommand: 'lint', readOnly: '--no-cache', fillsSlot: true },
    markdownlint: { slot: 'docs', fillsSlot: true },
  },
};
