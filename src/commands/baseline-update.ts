import path from 'node:path';

import type { BaselineUpdate } from '../baseline/record-plan.ts';
import type { Io } from '../model/io.ts';
import { resolveRunPaths } from '../project/run-paths.ts';
import type { FileReport } from '../report/creation.ts';
import { describeFailures } from '../report/terminal/failures.ts';
import { styleFor } from '../report/terminal/style.ts';
import { applyCreation } from './apply.ts';

/** Writes the result of `baseline` or `recover`. The exit code is 1 when a check did not finish. */
export function applyUpdate(
  { creation, summary, broken }: BaselineUpdate,
  dryRun: boolean | undefined,
  io: Io,
): { exitCode: number; files: FileReport[] } {
  io.stderr.write(summary);
  const files = applyCreation(creation, dryRun, io);
  if (broken.length > 0) {
    const failures = describeFailures(
      broken,
      path.relative(io.cwd, resolveRunPaths(io).outDir),
      styleFor(io.stderr, io.env),
    );
    io.stderr.write(
      `${failures}\nA check that did not finish keeps the entries it had. Fix it, then run the command again.\n`,
    );
  }
  return { exitCode: broken.length > 0 ? 1 : 0, files };
}
