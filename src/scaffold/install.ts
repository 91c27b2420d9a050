import path from 'node:path';

import { NODE_VERSION } from '../../generators/blocks/repo/mise.ts';
import { MANAGER_PINS } from '../../generators/blocks/ts/versions.ts';
import { UserError } from '../core/errors.ts';
import type { Env, Io } from '../core/io.ts';
import type { PackageManager } from '../core/slots.ts';
import { shellLine } from '../core/text.ts';
import { type ProcessResult, runProcess } from '../repo/process.ts';
import type { InitPlan } from './options.ts';

/** `npm start` sets these for its own package, and they would steer the project's install. */
const OUTER_SCRIPT_VARIABLES =
  /^npm_(package_|lifecycle_|execpath$|command$|config_(local_prefix|user_agent|allow_scripts)$)/i;

export type RunStep = (command: readonly string[]) => Promise<ProcessResult>;

const packageOf = (manager: PackageManager): string => `${MANAGER_PINS[manager].npm}@${MANAGER_PINS[manager].version}`;

/** What a new TypeScript project needs on any machine, and how to get it with npm alone. */
export function requirementsOf({ pinnedManager: manager, check }: InitPlan): string {
  if (manager === undefined) return '';
  const packages = [`node@${NODE_VERSION}`, ...(manager === 'npm' ? [] : [packageOf(manager)])];
  return [
    `\nIt needs Node 22.18 or later and ${manager} on PATH; "mise install" gives both. With any Node and npm alone:`,
    `  ${shellLine(['npx', '--yes', ...packages.flatMap((name) => ['-p', name]), ...check])}\n`,
  ].join('\n');
}

function stepEnv(env: Env): Env {
  const kept = Object.entries(env).filter(([name]) => !OUTER_SCRIPT_VARIABLES.test(name));
  return {
    ...Object.fromEntries(kept),
    // The Node that runs us is new enough, and the first one on PATH may not be.
    PATH: [path.dirname(process.execPath), env['PATH']].join(path.delimiter),
    // Under CI these would refuse to write the lockfile that this install is for.
    YARN_ENABLE_IMMUTABLE_INSTALLS: 'false',
    pnpm_config_frozen_lockfile: 'false',
  };
}

/** Runs the plan's steps in the project, with their output as progress. A pinned manager that is missing comes from npm. */
export async function stepRunner({ creation, pinnedManager: manager }: InitPlan, io: Io): Promise<RunStep> {
  const context = { cwd: creation.root, env: stepEnv(io.env), signal: io.signal };
  const isMissing = manager !== undefined && (await runProcess([manager, '--version'], context)).exitCode !== 0;
  if (isMissing) io.stderr.write(`\nThere is no working ${manager} here, so npm runs ${packageOf(manager)}.\n`);
  const launcher = isMissing ? ['npm', 'exec', '--yes', `--package=${packageOf(manager)}`, '--'] : [];
  return (command) => {
    io.stderr.write(`\n$ ${shellLine(command)}\n`);
    // A tool that is given the terminal itself shows its own live progress.
    const output = io.stderr.isTTY
      ? { stdoutFd: 2, stderrFd: 2 }
      : { onOutput: (text: string) => io.stderr.write(text) };
    return runProcess([...(command[0] === manager ? launcher : []), ...command], { ...context, ...output });
  };
}

export async function install(plan: InitPlan, run: RunStep): Promise<void> {
  for (const step of plan.install) {
    // oxlint-disable-next-line no-await-in-loop -- each step needs the one before
    const { exitCode, failure } = await run(step);
    if (exitCode === 0) continue;
    const cause =
      failure?.kind === 'start'
        ? `${step[0]} is not installed`
        : `"${shellLine(step)}" ${failure?.message ?? `exited ${exitCode}`}`;
    throw new UserError(`The files are written, but ${cause}. Mend that, then run the same command again.`);
  }
}
