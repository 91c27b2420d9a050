import path from 'node:path';

import { NODE_VERSION } from '../../../generators/blocks/node-version.ts';
import { MANAGER_PINS } from '../../../generators/blocks/ts/versions.ts';
import type { CommandLine } from '../../../generators/model.ts';
import { realPath } from '../../lib/fs/files.ts';
import { type ProcessResult, runProcess } from '../../lib/process/process.ts';
import { shellLine } from '../../lib/text.ts';
import { UserError } from '../../model/errors.ts';
import type { Env, Io } from '../../model/io.ts';
import { INSTALL_MISE } from '../../toolchain/mise.ts';
import { findOnPath } from '../../toolchain/path.ts';
import type { InitPlan } from '../options.ts';

/**
 * When a package script starts checkride, these variables describe that package, and would mislead the new project's
 * install.
 */
const OUTER_SCRIPT_VARIABLES =
  /^npm_(package_|lifecycle_|execpath$|command$|config_(local_prefix|user_agent|allow_scripts)$)/i;

export type RunStep = (command: readonly string[]) => Promise<ProcessResult>;

const NODE_PIN = { npm: 'node', version: NODE_VERSION };
const NOT_FOUND = 127;

/**
 * Returns an `npx` prefix that puts these packages on `PATH`. It allows their install scripts, which put their binaries
 * in place.
 */
function throughNpm(packages: readonly (typeof NODE_PIN)[]): string[] {
  const scripts = `--allow-scripts=${packages.map(({ npm }) => npm).join(',')}`;
  return ['npx', '--yes', scripts, ...packages.flatMap(({ npm, version }) => ['-p', `${npm}@${version}`])];
}

/**
 * Yarn 1 counts as absent, because it is a different program from the pinned yarn. A manager that fails in any other
 * way counts as present, so that the user sees its error.
 */
function isAbsent(manager: string, { exitCode, failure, stdout }: ProcessResult): boolean {
  return failure?.kind === 'start' || exitCode === NOT_FOUND || (manager === 'yarn' && stdout.startsWith('1.'));
}

/** The step as a person types it. */
export function stepText(step: readonly string[]): string {
  const [program, flag, line] = step;
  return program === 'sh' && flag === '-c' && line !== undefined ? line : shellLine(step);
}

/** Tells the user what a new TypeScript project needs, and how to get it with npm alone. */
export function requirementsOf({ pinnedManager: manager }: InitPlan, steps: readonly CommandLine[]): string {
  if (manager === undefined) return '';
  const packages = [NODE_PIN, ...(manager === 'npm' ? [] : [MANAGER_PINS[manager]])];
  return [
    `\nIt needs Node 22.18 or later and ${manager} on PATH; "mise install" gives both.\nWith any Node and npm alone:`,
    ...steps.map((step) => `  ${shellLine([...throughNpm(packages), ...step])}`),
    '',
  ].join('\n');
}

/** Puts the running Node first on `PATH`, because it is new enough and the one found there may not be. */
function pathWithThisNode(searchPath: string): string {
  const first = findOnPath('node', { root: '/', cwd: '/', env: { PATH: searchPath }, staticOnly: false });
  const isThisNode = first !== undefined && realPath(first) === realPath(process.execPath);
  return isThisNode ? searchPath : [path.dirname(process.execPath), searchPath].join(path.delimiter);
}

function stepEnv(env: Env): Env {
  const inherited = Object.entries(env).filter(([name]) => !OUTER_SCRIPT_VARIABLES.test(name));
  return {
    ...Object.fromEntries(inherited),
    PATH: pathWithThisNode(env['PATH'] ?? ''),
    // In CI, yarn and pnpm would otherwise refuse to write the lockfile.
    YARN_ENABLE_IMMUTABLE_INSTALLS: 'false',
    pnpm_config_frozen_lockfile: 'false',
  };
}

/**
 * Makes a function that runs a step in the project and shows its output. If the pinned package manager is missing,
 * `npx` supplies it.
 */
export async function stepRunner({ creation, pinnedManager: manager }: InitPlan, io: Io): Promise<RunStep> {
  const context = { cwd: creation.root, env: stepEnv(io.env), signal: io.signal };
  const isMissing = manager !== undefined && isAbsent(manager, await runProcess([manager, '--version'], context));
  if (isMissing) io.stderr.write(`\n${manager} ${MANAGER_PINS[manager].version} is not installed, so npx runs it.\n`);
  const launcher = isMissing ? throughNpm([MANAGER_PINS[manager]]) : [];
  return (command) => {
    io.stderr.write(`\n$ ${stepText(command)}\n`);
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
        : `"${stepText(step)}" ${failure?.message ?? `exited ${exitCode}`}`;
    const remedy = failure?.kind === 'start' && step[0] === 'mise' ? `Run "${INSTALL_MISE}"` : 'Mend that';
    throw new UserError(`The files are written, but ${cause}. ${remedy}, then run the same command again.`);
  }
}
