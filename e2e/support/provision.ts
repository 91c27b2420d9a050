import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

import { lock } from 'proper-lockfile';

import { Project, REPO_ROOT } from '../../test/support/project.ts';

/** Real tools are installed here once, and reused by later runs. */
export const TOOL_CACHE = process.env.CHECKRIDE_TEST_TOOLS ?? path.join(homedir(), '.cache', 'checkride-test-tools');

/** Fills `directory` once, however many test files ask at the same time. */
export async function provisionOnce(directory: string, fill: (directory: string) => Promise<void>) {
  const done = `${directory}.done`;
  if (fs.existsSync(done)) return directory;
  fs.mkdirSync(path.dirname(directory), { recursive: true });
  const retries = { retries: 3000, minTimeout: 250, maxTimeout: 250 };
  const release = await lock(directory, { realpath: false, stale: 120_000, retries, onCompromised: () => {} });
  try {
    if (!fs.existsSync(done)) {
      fs.rmSync(directory, { recursive: true, force: true });
      fs.mkdirSync(directory);
      await fill(directory);
      fs.writeFileSync(done, '');
    }
    return directory;
  } finally {
    await release();
  }
}

/** Runs a set-up step, and throws with its output when it fails. */
export async function mustRun(place: Project, command: string[], options?: Parameters<Project['run']>[1]) {
  const result = await place.run(command, options);
  if (result.exitCode !== 0) throw new Error(`${command.join(' ')} failed:\n${result.stdout}${result.stderr}`);
  return result;
}

/** Installs exact versions of npm packages together, and gives their `node_modules`. */
export async function npmTools(packages: Record<string, string>) {
  const id = createHash('sha256').update(JSON.stringify(packages)).digest('hex').slice(0, 10);
  const name = `npm-${Object.keys(packages)[0].replaceAll(/\W/g, '-')}-${id}`;
  const directory = await provisionOnce(path.join(TOOL_CACHE, name), async (empty) => {
    const place = new Project(empty).write({ 'package.json': { private: true, dependencies: packages } });
    await mustRun(place, ['npm', 'install', '--no-audit', '--no-fund', '--prefer-offline']);
  });
  return path.join(directory, 'node_modules');
}

/** The product as `npm pack` makes it, installed from that tarball outside the checkout. */
export async function packedProduct() {
  const directory = await provisionOnce(path.join(process.env.CHECKRIDE_TEST_TMP ?? '', 'packed'), async (empty) => {
    const place = new Project(empty).write({ 'package.json': { private: true } });
    // Packing runs `prepack`, which leaves an up-to-date bundle alone.
    await mustRun(new Project(REPO_ROOT), ['npm', 'pack', '--pack-destination', empty]);
    const tarball = fs.readdirSync(empty).find((file) => file.endsWith('.tgz')) ?? '';
    fs.renameSync(place.path(tarball), place.path('checkride.tgz'));
    await mustRun(place, ['npm', 'install', '--offline', '--no-audit', './checkride.tgz']);
  });
  return {
    tarball: path.join(directory, 'checkride.tgz'),
    packageDir: path.join(directory, 'node_modules/checkride'),
    checkride: path.join(directory, 'node_modules/.bin/checkride'),
    prosecheck: path.join(directory, 'node_modules/.bin/prosecheck'),
  };
}
