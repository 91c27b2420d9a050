import fs from 'node:fs';
import path from 'node:path';

import { isDirectory, isFile, realPath } from '../../../lib/fs/files.ts';
import { isInside } from '../../../lib/fs/paths.ts';
import { AGENT_WORKTREES, OUT_DIR } from '../../../model/names.ts';
import { SCRIPT_FILES } from '../../shared/reads.ts';

/** What Yarn needs to start a tool under Plug'n'Play. */
const YARN_FILES = ['**/{yarn.lock,.yarnrc.yml,.env.yarn}', '**/.yarn/{install-state.gz,patches/**}'];
const PACKAGE_MAP = /(^|\/)\.pnp\.(cjs|data\.json)$/;
const INSTALLED_LOCATION = /(?<="packageLocation": ")[^"\n]*\/node_modules\/[^"\n]*/g;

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

/**
 * Yarn's map holds relative paths. In the copy, members keep theirs, and installed packages must point back at the
 * originals.
 */
function repointPackages(map: string, top: string, shadow: string): void {
  const [real, copy] = [path.dirname(path.join(top, map)), path.dirname(path.join(shadow, map))];
  const repoint = (location: string): string => `${path.relative(copy, path.resolve(real, location))}/`;
  const text = fs.readFileSync(path.join(top, map), 'utf8');
  fs.writeFileSync(path.join(shadow, map), text.replaceAll(INSTALLED_LOCATION, repoint));
}

/** Copies into `shadow` all that a compiler reads under `top`, so that it can build there and leave `top` as it is. */
export async function makeShadow(top: string, shadow: string, alsoCopied: readonly string[]): Promise<void> {
  const { globby } = await import('globby');
  const ignore = ['**/node_modules/**', '**/.git', `**/${OUT_DIR}`, `**/${AGENT_WORKTREES}`];
  const sources = await globby([SCRIPT_FILES, '**/*.{json,vue}', ...YARN_FILES], {
    cwd: top,
    dot: true,
    ignore,
  });
  const others = alsoCopied.filter(isFile).map((file) => path.relative(top, file));
  for (const file of new Set([...sources, ...others])) {
    fs.cpSync(path.join(top, file), path.join(shadow, file), { dereference: true });
  }
  for (const map of sources.filter((file) => PACKAGE_MAP.test(file))) repointPackages(map, top, shadow);
  const packages = sources.filter((file) => path.basename(file) === 'package.json');
  for (const directory of packages.map((file) => path.join(path.dirname(file), 'node_modules'))) {
    if (isDirectory(path.join(top, directory))) linkPackages(directory, top, shadow);
  }
}
