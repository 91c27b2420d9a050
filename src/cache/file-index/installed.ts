import fs from 'node:fs';

import { digestOf } from '../../lib/digest.ts';
import { entriesOf, statAt } from '../../lib/fs/lenient.ts';

// What is installed, told without any mark of where or when it was installed.

/** Tools keep these inside `node_modules`, and rewrite them as they run. */
const STORE_LEFTOVERS = /^(\.cache|\.vite.*|\.tmp|\.mf|\.astro|\.pnpm-.*state.*|\.DS_Store|__pycache__)$/;

/** The parts of an installer's records that say where or when it ran, by the record's name. */
const LOCAL_PARTS: readonly [name: string, part: RegExp][] = [
  ['/node_modules/.package-lock.json', /^ {2}"name": .*/m],
  ['/node_modules/.modules.yaml', /^ *"?prunedAt"?: .*/m],
  ['/pyvenv.cfg', /^(command|prompt) = .*/gm],
  // A script's first line holds the interpreter's path, and so its hash differs.
  ['.dist-info/RECORD', /^\.\.\/.*/gm],
];

export function installedIn(directory: string): fs.Dirent[] {
  return entriesOf(directory).filter(({ name }) => !STORE_LEFTOVERS.test(name));
}

export const isRecordOfInstall = (file: string): boolean => LOCAL_PARTS.some(([name]) => file.endsWith(name));

/** Hashes a file that says what is installed. */
export function digestOfRecord(file: string): string {
  const part = LOCAL_PARTS.find(([name]) => file.endsWith(name))?.[1];
  return digestOf(part ? fs.readFileSync(file, 'utf8').replace(part, '') : fs.readFileSync(file));
}

/** Tells one version of a package from another. The names count too, since Bun marks a patched package with a file. */
export function identifyPackage(directory: string): string {
  const manifest = `${directory}/${directory.endsWith('.dist-info') ? 'RECORD' : 'package.json'}`;
  if (!statAt(manifest)?.isFile()) return '';
  const names = installedIn(directory).flatMap(({ name }) => (name === 'node_modules' ? [] : [name]));
  return [digestOfRecord(manifest), ...names.toSorted()].join('/');
}
