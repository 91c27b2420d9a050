import fs from 'node:fs';
import path from 'node:path';

import { digestOf, digestOfData } from '../../../lib/digest.ts';
import { readText, writeAtomic } from '../../../lib/fs/files.ts';
import { stampOf } from '../../../lib/fs/lenient.ts';
import { OUT_DIR, STATE_DIR } from '../../../model/names.ts';
import type { RunContext } from '../../adapter.ts';
import { pathsUnder } from '../../shared/loaded-files.ts';

const HOUR_MS = 60 * 60 * 1000;

/** It holds when the passes in Go's cache began. It is not in `stateDir`, which `--no-cache` cannot reach. */
function startFile({ root, cwd }: RunContext): string {
  return path.join(root, OUT_DIR, STATE_DIR, 'go-test', digestOf(cwd));
}

function startOfPasses(context: RunContext): number {
  const [now, stored] = [Date.now(), Number(readText(startFile(context)))];
  if (stored <= now && now - stored < HOUR_MS) return stored;
  writeAtomic(startFile(context), String(now));
  return now;
}

export function forgetPasses(context: RunContext): void {
  if (!context.readOnly) fs.rmSync(startFile(context), { force: true });
}

/**
 * Go keys every test result on `GODEBUG`, and ignores a setting there that it does not know. This one adds what the key
 * lacks: the age of a pass, what is read before `m.Run`, and an edit that keeps a file's size and time.
 */
export function saltedEnv(context: RunContext, directories: readonly string[]): Record<string, string> {
  const testdata = directories.flatMap((directory) => pathsUnder(path.join(directory, 'testdata')));
  const stamps = testdata.map((file) => [file, stampOf(file)]).filter(([, stamp]) => stamp !== 'absent');
  const salt = digestOfData(startOfPasses(context), Object.entries(context.env).map(String).toSorted(), stamps);
  return { GODEBUG: [context.env['GODEBUG'], `checkride=${salt}`].filter(Boolean).join(',') };
}
