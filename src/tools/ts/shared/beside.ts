import path from 'node:path';

import type { Detection } from '../../adapter.ts';

/** A config alone may be left over, and a dependency alone may serve another tool. Together they show a linter in use. */
export function configuredAndInstalled(configs: readonly string[], packageName: string): Detection['beside'] {
  return ({ cwd, source, packageJson }) =>
    packageJson?.dependencies[packageName] === undefined
      ? undefined
      : configs.find((name) => source.isFile(path.join(cwd, name)));
}
