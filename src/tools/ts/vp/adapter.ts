import { relativePath } from '../../../lib/fs/paths.ts';
import { UserError } from '../../../model/errors.ts';
import type { AdapterDefinition, Detection, Invocation, RunContext, Scope } from '../../adapter.ts';
import { NEVER_FORMATTED, oxfmtAdapter } from '../oxfmt/adapter.ts';
import { OXLINT_DROPPED_FLAGS } from '../oxlint/adapter.ts';
import { dependsOn } from '../shared/frameworks.ts';
import { hasPackage, requirePackage, stepCall } from './command.ts';
import { checkConfig, hasBlock, isUnused, VITE_CONFIGS, type VpStep } from './config.ts';
import { parseLint, runLint } from './lint.ts';

function detection(step: VpStep): Detection {
  const isUsed = (scope: Scope): boolean => dependsOn(scope, 'vite-plus') && !isUnused(step, scope);
  return {
    when: (scope) => (isUsed(scope) ? 'package.json' : undefined),
    beside(scope) {
      const config = isUsed(scope) ? checkConfig(scope) : undefined;
      return config && hasBlock(config, step) ? relativePath(scope.cwd, config.file) : undefined;
    },
  };
}

/** `vp check --fix` could do the same, but it would not leave our own files alone. */
function fixArgs(step: VpStep, flags: readonly string[], invocation: Invocation): string[] {
  const { args, isSkipped } = stepCall(step, invocation);
  // Where the check would refuse to run, nothing may be rewritten.
  return isSkipped || !hasPackage(invocation) ? ['--help'] : [step, ...flags, ...args];
}

function runFormat(context: RunContext): Promise<number> {
  requirePackage(context);
  const { args, isSkipped } = stepCall('fmt', context);
  if (isSkipped)
    throw new UserError('"vp check" does not check formatting here. Turn that on, or set this check to false.');
  return context.exec(['fmt', ...oxfmtAdapter.reportArgs, ...args]);
}

const COMMON = {
  program: { bin: 'vp', npm: 'vite-plus' },
  args: ['check', '.'],
  baseline: true,
  reads: {
    kind: 'analyser',
    loadsCode: true,
    outside: [...VITE_CONFIGS, 'package.json', 'pnpm-workspace.yaml', 'tsconfig.json', '.editorconfig', '.gitignore'],
  },
} satisfies Partial<AdapterDefinition>;

export const vpLintAdapter: AdapterDefinition = {
  ...COMMON,
  slot: 'lint',
  description: 'Lint rules, and types if its config says so (Vite+)',
  detect: detection('lint'),
  dropFlags: [...OXLINT_DROPPED_FLAGS, '--continue-on-error'],
  fixArgs: (invocation) => fixArgs('lint', ['--fix'], invocation),
  run: runLint,
  output: { from: 'file', format: 'json' },
  parse: parseLint,
};

export const vpFormatAdapter: AdapterDefinition = {
  ...COMMON,
  slot: 'format',
  description: 'Formatting (Vite+)',
  // Unlike other formatters it is not opt-in, since `vp check` fails on formatting.
  detect: detection('fmt'),
  dropFlags: [...oxfmtAdapter.dropFlags, '--fix', '--fix-dangerously', '--continue-on-error'],
  fixArgs: (invocation) => fixArgs('fmt', NEVER_FORMATTED, invocation),
  run: runFormat,
  output: oxfmtAdapter.output,
  parse: oxfmtAdapter.parse,
};
