// Installs the dev dependencies, Node 24 among them, when they are missing or out of date. Runs on Node 20.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

const modified = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const isInstalled = modified('node_modules/.bin/node') > 0;

if (!isInstalled || modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  // npm hands its own flags, such as --global or --dry-run, to scripts as variables.
  const flags = ['--include=dev', '--no-global', '--no-dry-run', '--no-audit', '--no-fund'];
  const env = { ...process.env, CHECKRIDE_BOOTSTRAP: '1' };
  if (!process.env.CHECKRIDE_BOOTSTRAP)
    process.exitCode = spawnSync('npm', ['ci', ...flags], { env, stdio: [0, 2, 2] }).status ?? 1;
}
