import fs from 'node:fs';
import path from 'node:path';

import { OUT_DIR } from '../../core/names.ts';
import { isDirectory, isInside, realPath } from '../../repo/files.ts';
import { SCRIPT_FILES } from '../reads.ts';

/** Links each installed package. A link to a member of the workspace leads to that member's copy. */
function linkPackages(directory: string, top: string, shadow: string): void {
  fs.mkdirSync(path.join(shadow, directory), { recursive: true });
  for (const name of fs.readdirSync(path.join(top, directory))) {
    const entry = path.join(directory, name);
    const real = realPath(path.join(top, entry));
    const isMember = isInside(top, real) && !path.relative(top, real).split('/').includes('node_modules');
    if (name.startsWith('@') && isDirectory(real)) linkPackages(entry, top, shadow);
    else if (!name.startsWith('.')) {
      fs.symlinkSync(isMember ? path.join(shadow, path.relative(top, real)) : real, path.join(shadow, entry));
    }
  }
}

/** Copies into `shadow` all that a compiler reads under `top`, so that it can build there and leave `top` as it is. */
export async function makeShadow(top: string, shadow: string): Promise<void> {
  const { globby } = await import('globby');
  const ignore = ['**/node_modules/**', '**/.git', `**/${OUT_DIR}`];
  const sources = await globby([SCRIPT_FILES, '**/*.json'], { cwd: top, dot: true, ignore });
  for (const file of sources) fs.cpSync(path.join(top, file), path.join(shadow, file), { dereference: true });
  const packages = sources.filter((file) => path.basename(file) === 'package.json');
  for (const directory of packages.map((file) => path.join(path.dirname(file), 'node_modules'))) {
    if (isDirectory(path.join(top, directory))) linkPackages(directory, top, shadow);
  }
}
