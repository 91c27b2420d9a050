import path from 'node:path';

import { digestOf } from '../../core/digest.ts';
import { OUT_DIR, STATE_DIR } from '../../core/names.ts';
import { statOf, writeAtomic } from '../../repo/files.ts';
import { runGit } from '../../repo/git.ts';
import type { ExecOptions, RunContext } from '../adapter.ts';
import { lockedFlag, workspaceCrates } from './cargo.ts';

const NOT_IGNORED = 1;

async function wouldLitter(context: RunContext): Promise<boolean> {
  if (context.env['CARGO_TARGET_DIR']) return false;
  return (await runGit(context, ['check-ignore', '--quiet', 'target/CACHEDIR.TAG'])).exitCode === NOT_IGNORED;
}

/** Cargo goes by modification times, so it misses a file that was replaced by an older one, as `mv` of a backup does. */
function hasBackdatedSource({ cwd, files }: RunContext, lastBuild: number): boolean {
  return files.some((file) => {
    const stats = file.endsWith('.rs') ? statOf(path.join(cwd, file)) : undefined;
    return stats !== undefined && stats.ctimeMs > lastBuild && stats.mtimeMs < lastBuild;
  });
}

/** Runs `build` where it leaves nothing for git to list, and where no stale build can answer for changed code. */
export async function inBuildDirectory(
  context: RunContext,
  build: (options: ExecOptions) => Promise<number>,
): Promise<number> {
  const { root, cwd } = context;
  if (context.readOnly) return build({ env: { CARGO_TARGET_DIR: context.scratchDir } });

  // All the checks of one root share this, as they share `target/`.
  const shared = path.join(root, OUT_DIR, STATE_DIR, 'cargo', digestOf(cwd).slice(0, 12));
  const options = (await wouldLitter(context)) ? { env: { CARGO_TARGET_DIR: path.join(shared, 'target') } } : {};
  const stamp = path.join(shared, 'last-build');
  const lastBuild = statOf(stamp)?.mtimeMs;
  if (lastBuild !== undefined && hasBackdatedSource(context, lastBuild)) {
    const packages = (await workspaceCrates(context))?.map(({ name }) => `--package=${name}`);
    const clean =
      packages &&
      (await context.capture(['clean', ...lockedFlag({ ...context, args: [] }), ...packages], {
        ...options,
        tool: 'cargo',
      }));
    // The build fails for the same cause and says why. The old stamp makes the next run try again.
    if (clean?.exitCode !== 0) return build(options);
  }
  const exitCode = await build(options);
  writeAtomic(stamp, '');
  return exitCode;
}

export function runCargo(context: RunContext, argv: readonly string[]): Promise<number> {
  return inBuildDirectory(context, (options) => context.exec(argv, options));
}
