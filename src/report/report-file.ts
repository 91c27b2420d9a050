import fs from 'node:fs';
import path from 'node:path';

import { readStart, realPath, statOf } from '../lib/fs/files.ts';
import { ifAllowed, UserError } from '../model/errors.ts';

/** Matches the start of a report of ours: a SARIF log, or prosecheck's JSON or table. */
const REPORT_START = /sarif-|^\{\s*"overallStatus"|^┌─/;

/**
 * Resolves the file that `flag` names for a report. An earlier report is removed, so that it cannot stand in for a run
 * that dies, and any other file is refused.
 */
export function claimReportFile(flag: string, name: string | undefined, cwd: string): string | undefined {
  if (name === undefined) return undefined;
  const file = path.resolve(cwd, name);
  const existing = statOf(file);
  if (existing && !existing.isFile()) throw new UserError(`${flag} names ${file}, which is not a file. Name a file.`);
  if (existing?.size && !/\.sarif(\.json)?$/i.test(file) && !REPORT_START.test(readStart(file, 300).toString()))
    throw new UserError(`${flag} names ${file}, which holds something else. Name a new file, or delete that one.`);
  const resolved = path.join(realPath(path.dirname(file)), path.basename(file));
  fs.rmSync(resolved, { force: true });
  return resolved;
}

/** For a run that was refused: removes an earlier report, and leaves any other file. */
export function discardReportFile(name: string | undefined, cwd: string): void {
  ifAllowed(() => claimReportFile('', name, cwd));
}
