import fs from 'node:fs';
import path from 'node:path';

import { isFile } from '../../lib/fs/files.ts';
import { ancestorsOf } from '../../lib/fs/paths.ts';
import type { Scope } from '../adapter.ts';

export const PLATFORM: string = `${process.platform}-${process.arch}`;

/** Finds a file of the platform package that an npm shim would load, by Node's lookup from the shim's directory. */
export function besidePackage(packageDir: string, file: string): string | undefined {
  const found = ancestorsOf(packageDir)
    .map((directory) => path.join(directory, 'node_modules', file))
    .find(isFile);
  return found && fs.realpathSync(found);
}

const SMALL_PROJECT_FILES = 1000;

/** For a tool written in Go. On a small project it spends a fifth of its time on collecting a heap that stays small. */
export function goCollectorVariables({ files }: Pick<Scope, 'files'>): Record<string, string> {
  return files.length <= SMALL_PROJECT_FILES ? { GOGC: '400' } : {};
}
