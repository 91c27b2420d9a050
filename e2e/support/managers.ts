import path from 'node:path';

import { MANAGER_PINS } from '../../generators/blocks/ts/versions.ts';
import type { PackageManager } from '../../src/model/slots.ts';
import { cleanEnv, type Variables } from '../../test/support/project.ts';
import { npmTools, TOOL_CACHE } from './provision.ts';

/** Variables that put the pinned package manager first on `PATH`, with a store that every test shares. */
export async function managerEnv(manager: PackageManager): Promise<Variables> {
  const { npm, version } = MANAGER_PINS[manager];
  const bins = path.join(await npmTools({ [npm]: version }), '.bin');
  const store = path.join(TOOL_CACHE, 'stores', manager);
  return {
    PATH: [bins, cleanEnv().PATH].join(path.delimiter),
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
    pnpm_config_prefer_offline: 'true',
    pnpm_config_store_dir: store,
    BUN_INSTALL_CACHE_DIR: store,
    YARN_GLOBAL_FOLDER: store,
    YARN_ENABLE_TELEMETRY: '0',
    YARN_NM_MODE: 'hardlinks-global',
  };
}
