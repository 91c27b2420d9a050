import path from 'node:path';

import { CONFIG_NAME, RULE_PATHS } from '../tools/precomputed.ts';

/** Whether `familiesOf` may know a file. It answers without loading the registry of tools. */
export function mayBeToolConfig(file: string): boolean {
  return CONFIG_NAME.test(path.posix.basename(file)) || RULE_PATHS.some((pattern) => pattern.test(file));
}
