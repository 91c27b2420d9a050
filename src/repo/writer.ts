import path from 'node:path';

import fs from 'fs-extra';

import type { Creation, FileChange } from '../core/creation.ts';
import { explainError, UserError } from '../core/errors.ts';
import { ancestorsOf, readBytes, statOf, temporaryBeside } from './files.ts';

type Write = Exclude<FileChange, { action: 'keep' }>;

interface Staged {
  readonly change: Write;
  readonly file: string;
  readonly temporary: string;
  readonly backup: string;
}

const LEFTOVER = /^\.checkride-(\d+)-\w+\.tmp$/;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Removes what a killed writer left beside the files. */
function sweep(directory: string): void {
  for (const name of statOf(directory)?.isDirectory() ? fs.readdirSync(directory) : []) {
    const pid = LEFTOVER.exec(name)?.[1];
    if (pid !== undefined && !isRunning(Number(pid))) fs.removeSync(path.join(directory, name));
  }
}

function assertUnchanged({ change, file }: Staged): void {
  const now = readBytes(file);
  const isAsPlanned = change.before === undefined ? now === undefined : now?.equals(change.before);
  if (!isAsPlanned) throw new UserError(`${change.path} changed while checkride was working. Run the command again.`);
}

function stage({ change, file, temporary, backup }: Staged): void {
  if (change.before) fs.copyFileSync(file, backup);
  if (change.action === 'delete') return;
  fs.outputFileSync(temporary, change.contents, { mode: change.executable ? 0o777 : 0o666 });
  const mode = statOf(file)?.mode;
  if (mode !== undefined) fs.chmodSync(temporary, change.executable ? mode | 0o111 : mode);
}

function commit(staged: Staged): void {
  assertUnchanged(staged);
  if (staged.change.action === 'delete') fs.unlinkSync(staged.file);
  else fs.renameSync(staged.temporary, staged.file);
}

function undo({ change, file, backup }: Staged): void {
  if (change.before) fs.renameSync(backup, file);
  else fs.removeSync(file);
}

function removeIfEmpty(directories: Iterable<string>): void {
  for (const directory of [...directories].toSorted((a, b) => b.length - a.length)) {
    if (statOf(directory)?.isDirectory() && fs.readdirSync(directory).length === 0) fs.rmdirSync(directory);
  }
}

/**
 * The only code that changes project files. Everything is written aside first and then renamed into place in the
 * creation's order, so a failure changes nothing, and a kill leaves each file whole, old or new.
 */
export function writeCreation({ root, files }: Creation): void {
  const writes = files.flatMap((change): Staged[] => {
    const file = path.join(root, change.path);
    return change.action === 'keep'
      ? []
      : [{ change, file, temporary: temporaryBeside(file), backup: temporaryBeside(file) }];
  });
  const directories = new Set(files.map((change) => path.dirname(path.join(root, change.path))));
  const missing = new Set([...directories].flatMap(ancestorsOf).filter((directory) => !statOf(directory)));
  const committed: Staged[] = [];
  const cleanUp = (): void => {
    for (const leftover of writes.flatMap(({ temporary, backup }) => [temporary, backup])) {
      if (statOf(leftover)) fs.removeSync(leftover);
    }
  };
  try {
    directories.forEach(sweep);
    writes.forEach(stage);
    for (const staged of writes) {
      commit(staged);
      committed.push(staged);
    }
  } catch (error) {
    committed.toReversed().forEach(undo);
    cleanUp();
    removeIfEmpty(missing);
    throw new UserError(`Nothing was written. ${explainError(error)}`);
  }
  cleanUp();
  const emptied = writes
    .filter(({ change }) => change.action === 'delete')
    .flatMap(({ file }) => ancestorsOf(path.dirname(file)));
  removeIfEmpty(new Set(emptied.filter((directory) => directory.length > root.length)));
}
