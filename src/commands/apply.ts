import type { Creation } from '../model/creation.ts';
import type { Io } from '../model/io.ts';
import { writeCreation } from '../project/writer.ts';
import { diffChanges, type FileReport, fileReports, listChanges } from '../report/creation.ts';

/** The last step of a command that edits a project: writes the files and lists them, or shows the diff. */
export function applyCreation(creation: Creation, dryRun: boolean | undefined, io: Io): FileReport[] {
  if (!dryRun) writeCreation(creation);
  if (creation.files.every(({ action }) => action === 'keep')) io.stderr.write('Nothing to change.\n');
  else io.stderr.write(dryRun ? `${diffChanges(creation)}\nDry run: nothing was written.\n` : listChanges(creation));
  return fileReports(creation);
}
