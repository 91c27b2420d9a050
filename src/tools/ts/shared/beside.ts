import path from 'node:path';

import type { Detection } from '../../adapter.ts';
import { dependsOn } from './frameworks.ts';

/** A config alone may be left over, and a dependency alone may serve another tool. Together they show a linter in use. */
export function configuredAndInstalled(configs: readonly string[], packageName: string): Detection['beside'] {
  return (scope) =>
    dependsOn(scope, packageName) ? configs.find((name) => scope.source.isFile(path.join(scope.cwd, name))) : undefined;
}
