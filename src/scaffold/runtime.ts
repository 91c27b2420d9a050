import fs from 'node:fs';
import path from 'node:path';

import { createTar } from 'nanotar';
import lt from 'semver/functions/lt.js';
import valid from 'semver/functions/valid.js';

import { digestOf } from '../lib/digest.ts';
import { isDirectory, readText } from '../lib/fs/files.ts';
import { jsonText } from '../lib/text.ts';
import { buildId, packageRoot, VERSION } from '../model/build.ts';
import { UserError } from '../model/errors.ts';
import { RUNTIME_DIR } from '../model/names.ts';
import type { Draft } from '../project/draft.ts';

export interface RuntimeBuild {
  readonly version: string;
  readonly id: string;
  /** The vendored copy, from the project root. */
  readonly tarball?: string | undefined;
}

/** The build lists the package's files here. Walking the directory would also find files that package managers add. */
export const FILE_LIST = 'dist/files.txt';

/** Packing would be a third of `init`, so the build leaves its tarball here. A vendored copy has none, and packs itself. */
export const PACKED_DIR = 'dist/runtime';

/** Without these, common repository settings hide, corrupt or publish the tarball, or hide the launcher. */
const DOTFILES = {
  '.gitignore': '!*.tgz\n!/bin/\n!/bin/*\n',
  '.gitattributes': '*.tgz binary\n*.sh text eol=lf\n',
  '.npmignore': '*\n',
};

/** `engines` is left out: Yarn 1 and `engine-strict` would refuse the whole install on the repository's older Node. */
const MANIFEST_KEYS = ['name', 'version', 'description', 'license', 'type', 'bin', 'exports'];
const GZIP_SYSTEM_BYTE = 9;
const UNKNOWN_SYSTEM = 255;

function builtFile(name: string): string {
  const contents = readText(path.join(packageRoot(), name));
  if (contents !== undefined) return contents;
  throw new UserError(
    `${path.join(packageRoot(), name)} is missing. Run "npm run build" there, or reinstall checkride.`,
  );
}

export function runningBuild(): RuntimeBuild {
  return { version: VERSION, id: buildId() };
}

/**
 * Returns the vendored copy's `package.json`. It has no scripts or dependencies, and is named checkride even if a team
 * published it under another name.
 */
function packageJson(): string {
  const source: Record<string, unknown> = { ...JSON.parse(builtFile('package.json')), name: 'checkride' };
  return jsonText(Object.fromEntries(MANIFEST_KEYS.map((key) => [key, source[key]])));
}

function runtimeTar(): Uint8Array {
  const root = packageRoot();
  const files = builtFile(FILE_LIST).trim().split('\n');
  const entries = files.map((file) => {
    const data = file === 'package.json' ? Buffer.from(packageJson()) : fs.readFileSync(path.join(root, file));
    const mode = data.subarray(0, 2).toString() === '#!' ? '755' : '644';
    return { name: `package/${file}`, data, attrs: { mode } };
  });
  // npm gives the files of its own tarballs this date too.
  return createTar(entries, { attrs: { mtime: Date.UTC(1985, 9, 26, 8, 15), uid: 0, gid: 0 } });
}

/** The tarball's name holds its hash, because a package manager would keep the old build under an unchanged name. */
export function packRuntime(): [name: string, bytes: Buffer] {
  const tar = runtimeTar();
  const packed = process.getBuiltinModule('node:zlib').gzipSync(tar);
  packed[GZIP_SYSTEM_BYTE] = UNKNOWN_SYSTEM;
  return [`checkride-${VERSION}-${digestOf(tar).slice(0, 12)}.tgz`, packed];
}

function packedByBuild(): [name: string, bytes: Buffer] | undefined {
  const directory = path.join(packageRoot(), PACKED_DIR);
  const [name] = isDirectory(directory) ? fs.readdirSync(directory) : [];
  return name === undefined ? undefined : [name, fs.readFileSync(path.join(directory, name))];
}

/** Puts the running checkride in the draft, as a tarball. */
export function addRuntime(draft: Draft, directory: string = RUNTIME_DIR): RuntimeBuild {
  const [file, packed] = packedByBuild() ?? packRuntime();
  const tarball = `${directory}/${file}`;
  draft.create(tarball, packed);
  for (const [name, contents] of Object.entries(DOTFILES)) draft.create(`${directory}/${name}`, contents);
  return { ...runningBuild(), tarball };
}

export const isOlder = (version: string, than: string): boolean => valid(than) !== null && lt(version, than);
