import { isDirectory } from '../lib/fs/files.ts';
import { ifAllowed } from '../model/errors.ts';
import type { Io } from '../model/io.ts';
import { resolveRunPaths } from '../project/run-paths.ts';
import { checksOfLastRun, clearArtifacts } from '../report/artifacts.ts';
import { discardReportFile } from '../report/report-file.ts';
import type { RunSettings } from './options.ts';

/** Removes the last run's results after a run was refused, since a script would take them for this run's. */
export function discardLastRun(io: Io, { out, staticOnly, sarif }: RunSettings): void {
  discardReportFile(sarif, io.cwd);
  ifAllowed(() => {
    const { outDir, stateDir } = resolveRunPaths(
      { cwd: io.cwd, env: { CHECKRIDE_OUT: io.env['CHECKRIDE_OUT'] } },
      { out, staticOnly },
    );
    const checks = checksOfLastRun(outDir);
    // A run that is under way has no summary yet, so its artifacts stay.
    if (isDirectory(stateDir) && checks.length > 0) clearArtifacts(outDir, checks);
  });
}
