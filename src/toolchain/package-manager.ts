import { detect } from 'package-manager-detector/detect';

import { PACKAGE_MANAGERS, type PackageManager } from '../model/slots.ts';
import { readPackageJson } from '../project/package-json.ts';
import { checkoutOf } from '../project/root.ts';

/** From `packageManager` or the lockfile, here or above; npm when a `package.json` tells nothing more. */
export async function detectPackageManager(directory: string): Promise<PackageManager | undefined> {
  const manifest = readPackageJson(directory);
  if (!manifest) return undefined;
  const detected = await detect({
    cwd: directory,
    strategies: ['packageManager-field', 'lockfile', 'devEngines-field'],
    stopDir: checkoutOf(directory),
    packageJsonParser: (_text, file) => Object(readPackageJson(file.slice(0, -'package.json'.length))?.raw),
  });
  return PACKAGE_MANAGERS.find((name) => name === detected?.name) ?? 'npm';
}

/** The command that adds exact dev dependencies. */
export function addCommand(manager: PackageManager, packages: readonly string[]): string {
  const verb = { pnpm: 'pnpm add -D -E', npm: 'npm install -D -E', yarn: 'yarn add -D -E', bun: 'bun add -d -E' }[
    manager
  ];
  return `${verb} ${packages.join(' ')}`;
}

/** The command that runs a script, as a person types it. */
export function scriptCommand(manager: PackageManager, script: string): string {
  return manager === 'pnpm' ? `pnpm ${script}` : `${manager} run ${script}`;
}
