import type { Creation } from '../model/creation.ts';
import type { Io } from '../model/io.ts';
import { writeCreation } from '../project/writer.ts';
import { diffChanges, type FileReport, fileReports, listChanges } from '../report/creation.ts';

/** Writes and lists the files of a command that edits a project. In a dry run, it shows the diff instead. */
export function applyCreation(creation: Creation, dryRun: boolean | undefined, io: Io): FileReport[] {
  if (!dryRun) writeCreation(creation);
  if (creation.files.every(({ action }) => action === 'keep')) io.stderr.write('Nothing to change.\n');
  else io.stderr.write(dryRun ? `${diffChanges(creation)}\nDry run: nothing was written.\n` : listChanges(creation));
  return fileReports(creation);
}
