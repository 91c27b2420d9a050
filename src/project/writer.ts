import path from 'node:path';

import fs from 'fs-extra';

import { holdsBytes, isDirectory, readBytes, statOf } from '../lib/fs/files.ts';
import { withLockSync } from '../lib/fs/lock.ts';
import { ancestorsOf } from '../lib/fs/paths.ts';
import type { Creation, FileChange } from '../model/creation.ts';
import { explainError, UserError } from '../model/errors.ts';
import { STAGING_DIR } from '../model/names.ts';

interface Staged {
  readonly change: Exclude<FileChange, { action: 'keep' }>;
  readonly file: string;
  readonly temporary: string;
  readonly backup: string;
}

function assertUnchanged({ change, file }: Staged): void {
  const isAsPlanned = change.before === undefined ? readBytes(file) === undefined : holdsBytes(file, change.before);
  if (!isAsPlanned) throw new UserError(`${change.path} changed while checkride was working. Run the command again.`);
}

function stage(staged: Staged): void {
  const { change, file, temporary, backup } = staged;
  assertUnchanged(staged);
  if (change.before) fs.copyFileSync(file, backup);
  if (change.action === 'delete') return;
  fs.writeFileSync(temporary, change.contents, { mode: change.executable ? 0o777 : 0o666 });
  const mode = statOf(file)?.mode;
  if (mode !== undefined) fs.chmodSync(temporary, change.executable ? mode | 0o111 : mode);
}

function commit(staged: Staged): void {
  assertUnchanged(staged);
  fs.ensureDirSync(path.dirname(staged.file));
  if (staged.change.action === 'delete') fs.unlinkSync(staged.file);
  else fs.renameSync(staged.temporary, staged.file);
}

function undo({ change, file, backup }: Staged): void {
  if (change.before) fs.renameSync(backup, file);
  else fs.removeSync(file);
}

function removeIfEmpty(directories: Iterable<string>): void {
  for (const directory of [...new Set(directories)].toSorted((a, b) => b.length - a.length)) {
    if (isDirectory(directory) && fs.readdirSync(directory).length === 0) fs.rmdirSync(directory);
  }
}

/** Whatever happens, `committed` ends up holding the changes that are in place. */
function replaceAll(writes: readonly Staged[], staging: string, committed: Staged[]): void {
  try {
    // What a killed writer leaves here is hidden from git, and so from every check.
    fs.emptyDirSync(staging);
    fs.writeFileSync(path.join(staging, '.gitignore'), '*\n');
    writes.forEach(stage);
    for (const staged of writes) {
      commit(staged);
      committed.push(staged);
    }
  } catch (error) {
    for (const staged of committed.toReversed()) {
      undo(staged);
      committed.pop();
    }
    throw error;
  } finally {
    // These go before the .gitignore does, so that git never sees them if we are killed.
    for (const { temporary, backup } of writes) for (const file of [temporary, backup]) fs.removeSync(file);
    fs.removeSync(staging);
  }
}

/**
 * The only code that changes project files. Everything is written aside first and then renamed into place in the
 * creation's order, so a failure changes nothing, and a kill leaves each file whole, old or new.
 */
export function writeCreation({ root, files }: Creation): void {
  const staging = path.join(root, STAGING_DIR);
  const writes = files.flatMap((change, index): Staged[] => {
    const aside = { temporary: path.join(staging, `${index}.new`), backup: path.join(staging, `${index}.old`) };
    return change.action === 'keep' ? [] : [{ change, file: path.join(root, change.path), ...aside }];
  });
  if (writes.length === 0 && !statOf(staging)) return;
  const directoriesOf = (some: readonly Staged[]): string[] => [
    ...new Set(some.flatMap(({ file }) => ancestorsOf(path.dirname(file)))),
  ];
  const missing = directoriesOf(writes).filter((directory) => !statOf(directory));
  const committed: Staged[] = [];
  try {
    withLockSync(staging, () => replaceAll(writes, staging, committed));
  } catch (error) {
    removeIfEmpty(missing);
    const extent =
      committed.length === 0
        ? 'Nothing was written.'
        : `It stopped with ${committed.length} of ${writes.length} files written, and the same command will finish.`;
    throw new UserError(`${extent} ${explainError(error)}`, { cause: error });
  }
  const emptied = directoriesOf(writes.filter(({ change }) => change.action === 'delete'));
  removeIfEmpty(emptied.filter((directory) => directory.length > root.length));
}
