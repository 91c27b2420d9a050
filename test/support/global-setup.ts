import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

/** Makes the directory that holds every test's own. */
export function makeTempDir() {
  return (process.env.CHECKRIDE_TEST_TMP = realpathSync(mkdtempSync(path.join(tmpdir(), 'checkride-test-'))));
}

/** Builds the bundle, and gives the run one temporary directory that is removed at its end. */
export default function setup() {
  if (process.env.CHECKRIDE_TEST_TMP) return undefined;
  execFileSync(process.execPath, ['scripts/build.ts'], { stdio: 'inherit' });
  const directory = makeTempDir();
  return () => {
    if (!process.env.CHECKRIDE_TEST_KEEP) rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
  };
}
