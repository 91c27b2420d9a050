import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';

import manifest from '../../package.json' with { type: 'json' };

export const VERSION: string = manifest.version;

/** The directory of the running package, whether it runs from `src/` or from the bundle. */
export function packageRoot(): string {
  let directory = import.meta.dirname;
  while (!existsSync(path.join(directory, 'templates')) && directory !== path.dirname(directory)) {
    directory = path.dirname(directory);
  }
  return directory;
}

let knownBuildId: string | undefined;

/** Differs between any two builds whose sources differ. */
export function buildId(): string {
  if (knownBuildId !== undefined) return knownBuildId;
  const file = path.join(packageRoot(), 'dist/build-id');
  return (knownBuildId = existsSync(file) ? readFileSync(file, 'utf8') : VERSION);
}

export function describeBuild({ version, id }: { readonly version: string; readonly id: string }): string {
  return `${version} (build ${id.slice(0, 8)})`;
}
