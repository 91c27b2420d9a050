import fs from 'node:fs';
import path from 'node:path';

import { errorCode, UserError } from '../../model/errors.ts';

/** The most we read of a config, manifest or source file. */
export const MAX_FILE_BYTES: number = 64 * 1024 * 1024;

function isAbsent(error: unknown): boolean {
  const code = errorCode(error);
  return code === 'ENOENT' || code === 'ENOTDIR';
}

/** Follows links. `undefined` when nothing is there. */
export function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file, { throwIfNoEntry: false });
  } catch (error) {
    if (isAbsent(error) || errorCode(error) === 'ELOOP' || errorCode(error) === 'ENAMETOOLONG') return undefined;
    throw error;
  }
}

/** Like `statOf`, but of a link itself. */
export function entryAt(file: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(file, { throwIfNoEntry: false });
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw error;
  }
}

/** Changes whenever the file does, unless it is written twice within one tick of the file system's clock. */
export function stampFrom(stats: fs.Stats | undefined): string {
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : 'absent';
}

export function isFile(file: string): boolean {
  return statOf(file)?.isFile() ?? false;
}

export function isDirectory(file: string): boolean {
  return statOf(file)?.isDirectory() ?? false;
}

const readLogs = new Set<string[]>();

/** Runs `work`, and gives the files that were read meanwhile, by it or by any other work of this process. */
export async function loggingReads<T>(work: () => Promise<T>): Promise<{ result: T; read: readonly string[] }> {
  const read: string[] = [];
  readLogs.add(read);
  try {
    return { result: await work(), read };
  } finally {
    readLogs.delete(read);
  }
}

/** `undefined` when the file does not exist. */
export function readBytes(file: string, limit: number = MAX_FILE_BYTES): Buffer | undefined {
  for (const log of readLogs) log.push(file);
  const stats = statOf(file);
  if (!stats) return undefined;
  if (!stats.isFile()) throw new UserError(`${file} is not a regular file. Move it away or replace it with a file.`);
  if (stats.size > limit) {
    throw new UserError(`${file} is larger than the limit of ${limit / 1024 / 1024} MB. Make it smaller.`);
  }
  try {
    return fs.readFileSync(file);
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw error;
  }
}

/** The first `length` bytes of a file, or all that it has. */
export function readStart(file: string, length: number): Buffer {
  const descriptor = fs.openSync(file, 'r');
  try {
    const start = Buffer.alloc(length);
    return start.subarray(0, fs.readSync(descriptor, start));
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Compares a piece at a time, so that a large file is not in memory twice. */
export function holdsBytes(file: string, bytes: Uint8Array): boolean {
  const stats = statOf(file);
  if (!stats?.isFile() || stats.size !== bytes.length) return false;
  const [descriptor, piece] = [fs.openSync(file, 'r'), Buffer.allocUnsafe(1 << 16)];
  try {
    for (let at = 0; ;) {
      const length = fs.readSync(descriptor, piece);
      if (length === 0) return at === bytes.length;
      if (!piece.subarray(0, length).equals(bytes.subarray(at, (at += length)))) return false;
    }
  } finally {
    fs.closeSync(descriptor);
  }
}

/** UTF-8 without its byte order mark. `undefined` when the file does not exist. */
export function readText(file: string, limit?: number): string | undefined {
  const bytes = readBytes(file, limit);
  return bytes && new TextDecoder().decode(bytes);
}

/** A name beside `file` that no other process uses. */
export function temporaryBeside(file: string): string {
  const unique = `${process.pid}-${Math.random().toString(36).slice(2, 8)}`;
  return path.join(path.dirname(file), `.checkride-${unique}.tmp`);
}

/** For artifacts and state: a reader sees the old bytes or the new. Project files go through `writeCreation`. */
export function writeAtomic(file: string, contents: string | Uint8Array): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const temporary = temporaryBeside(file);
  try {
    fs.writeFileSync(temporary, contents);
    fs.renameSync(temporary, file);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}

/** Resolves the links in as much of the path as exists. */
export function realPath(file: string): string {
  if (statOf(file)) return fs.realpathSync.native(file);
  return path.join(realPath(path.dirname(file)), path.basename(file));
}
