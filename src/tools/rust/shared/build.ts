import fs from 'node:fs';
import path from 'node:path';

import { digestOf } from '../../../lib/digest.ts';
import { isFile, statOf, writeAtomic } from '../../../lib/fs/files.ts';
import { runGit } from '../../../lib/git/git.ts';
import { OUT_DIR, STATE_DIR } from '../../../model/names.ts';
import type { ExecOptions, RunContext } from '../../adapter.ts';
import { lockedFlag, workspaceCrates } from './cargo.ts';

type RunBuild = (options: ExecOptions) => Promise<number>;

const NOT_IGNORED = 1;

async function gitWouldList(file: string, context: RunContext): Promise<boolean> {
  return (await runGit(context, ['check-ignore', '--quiet', file])).exitCode === NOT_IGNORED;
}

/** Cargo goes by modification times, so it misses a file that was replaced by an older one, as `mv` of a backup does. */
function hasBackdatedSource({ cwd, files }: RunContext, lastBuild: number): boolean {
  return files.some((file) => {
    const stats = file.endsWith('.rs') ? statOf(path.join(cwd, file)) : undefined;
    return stats !== undefined && stats.ctimeMs > lastBuild && stats.mtimeMs < lastBuild;
  });
}

/** Runs `cargo clean` on the members, and returns whether that worked. If not, the build fails too and says why. */
async function cleanMembers(context: RunContext, options: ExecOptions): Promise<boolean> {
  const packages = (await workspaceCrates(context))?.map(({ name }) => `--package=${name}`);
  if (!packages) return false;
  const args = ['clean', ...lockedFlag({ ...context, args: [] }), ...packages];
  return (await context.capture(args, { ...options, program: 'cargo' })).exitCode === 0;
}

async function buildAfresh(context: RunContext, build: RunBuild): Promise<number> {
  // All the checks of one root share this directory, as they share `target/`.
  const shared = path.join(context.root, OUT_DIR, STATE_DIR, 'cargo', digestOf(context.cwd));
  const wouldBeUntracked = !context.env['CARGO_TARGET_DIR'] && (await gitWouldList('target/CACHEDIR.TAG', context));
  const options = wouldBeUntracked ? { env: { CARGO_TARGET_DIR: path.join(shared, 'target') } } : {};
  const stamp = path.join(shared, 'last-build');
  const lastBuild = statOf(stamp)?.mtimeMs;
  const isFresh =
    lastBuild === undefined || !hasBackdatedSource(context, lastBuild) || (await cleanMembers(context, options));
  const exitCode = await build(options);
  if (isFresh) writeAtomic(stamp, '');
  return exitCode;
}

/** Cargo cannot resolve dependencies without writing a lockfile. */
export async function leavingNoLockfile(context: RunContext, run: () => Promise<number>): Promise<number> {
  const lockfile = path.join(context.cwd, 'Cargo.lock');
  const isUntracked = !context.readOnly && !isFile(lockfile) && (await gitWouldList('Cargo.lock', context));
  try {
    return await run();
  } finally {
    if (isUntracked) fs.rmSync(lockfile, { force: true });
  }
}

/** Runs `build` so that it leaves nothing for git to list, and no stale build answers for changed code. */
export function inBuildDirectory(context: RunContext, build: RunBuild): Promise<number> {
  if (context.readOnly) return build({ env: { CARGO_TARGET_DIR: context.scratchDir } });
  return leavingNoLockfile(context, () => buildAfresh(context, build));
}

export function runCargo(context: RunContext, argv: readonly string[]): Promise<number> {
  return inBuildDirectory(context, (options) => context.exec(argv, options));
}
