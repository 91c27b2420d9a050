// A check's arguments are what follows `vp` in the project's own command: `check`, `lint` or `fmt`, and then the rest.
import path from 'node:path';

import { UserError } from '../../../model/errors.ts';
import { plugAndPlayFile } from '../../../project/find-upward.ts';
import type { Invocation, Scope } from '../../adapter.ts';
import type { ScriptUsage } from '../../facets.ts';
import { joinOperands } from '../../shared/arguments.ts';
import { besidePackage } from '../../shared/native.ts';
import { checkConfig, hasBlock, skipsStep, type VpStep } from './config.ts';

/** The flags of `vp check` that each step's own command would refuse. */
const FOREIGN_FLAGS: Readonly<Record<VpStep, readonly string[]>> = {
  lint: ['--no-fmt'],
  fmt: ['--no-lint', '--quiet', '--deny-warnings'],
};

export const stepOf = (slot: string): VpStep => (slot === 'lint' ? 'lint' : 'fmt');

/** Without the package, `vp` is the global program from `PATH`, which downloads a Node of its own. */
export function hasPackage(scope: Scope): boolean {
  return (besidePackage(scope.cwd, 'vite-plus/package.json') ?? plugAndPlayFile(scope)) !== undefined;
}

export function requirePackage(scope: Scope): void {
  if (!hasPackage(scope))
    throw new UserError('the global vp may download what it lacks. Add vite-plus to devDependencies, and install it.');
}

export interface StepCall {
  /** What to give `vp lint` or `vp fmt`. */
  readonly args: readonly string[];
  /** `vp check` would leave the step out. */
  readonly isSkipped: boolean;
}

/** `vp check` has no report to parse, and stops at its first failure, so each of its steps is run by itself. */
export function stepCall(step: VpStep, invocation: Invocation): StepCall {
  const [command, ...rest] = invocation.args;
  if (command !== 'check') return { args: command === step ? rest : invocation.args, isSkipped: false };
  const config = checkConfig(invocation);
  const isAbove = config && path.dirname(config.file) !== invocation.cwd && hasBlock(config, step);
  const own = rest.filter((arg) => arg !== `--no-${step}` && !FOREIGN_FLAGS[step].includes(arg));
  return {
    args: [...(isAbove ? [`--config=${config.file}`] : []), ...own],
    isSkipped: rest.includes(`--no-${step}`) || skipsStep(config, step),
  };
}

/** A call with no path covers the directory, as the default arguments do. */
function withPath(args: readonly string[]): readonly string[] {
  return args.slice(1).every((arg) => arg.startsWith('-')) ? [...args, '.'] : args;
}

export const vpScripts: ScriptUsage = {
  checkArgs(args, [command], slot) {
    const step = stepOf(slot);
    if (command !== 'check') return command === step ? withPath(args) : undefined;
    // `--no-lint` leaves the type check, which belongs to the lint step.
    if (step === 'fmt' && args.includes('--no-fmt')) return undefined;
    return withPath(args.filter((arg) => !FOREIGN_FLAGS[step].includes(arg)));
  },

  // A step's own command does at least what `vp check` does in that step.
  merge([left = '', ...leftRest], [right = '', ...rightRest]) {
    const joined = joinOperands(leftRest, rightRest);
    return joined && [left === 'check' ? right : left, ...joined];
  },
};
