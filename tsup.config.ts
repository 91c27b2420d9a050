import { defineConfig } from 'tsup';

import { precomputePlugin } from './scripts/precompute-plugin.ts';
import { REMINDER_WORK } from './scripts/reminder-bundle.ts';
import { startupPlugin } from './scripts/startup-plugin.ts';
import { stubsPlugin } from './scripts/stubs-plugin.ts';

export default defineConfig({
  entry: {
    bin: 'src/bin.ts',
    index: 'src/index.ts',
    prosecheck: 'src/prosecheck-bin.ts',
    findings: 'src/findings.ts',
    plop: 'src/plop.ts',
    ...REMINDER_WORK,
  },
  format: 'esm',
  platform: 'node',
  target: 'node22',
  splitting: true,
  clean: true,
  silent: true,
  metafile: true,
  removeNodeProtocol: false,
  // Every project commits a copy of the bundle.
  minify: true,
  esbuildPlugins: [precomputePlugin, startupPlugin(), stubsPlugin],
  noExternal: [/./],
  esbuildOptions(options) {
    options.mainFields = ['module', 'main'];
    options.chunkNames = 'chunks/[name]-[hash]';
    // Bundled CommonJS dependencies call `require` for Node's own modules.
    options.banner = {
      js: 'const require = (id) => process.getBuiltinModule(id) ?? process.getBuiltinModule("module").createRequire(import.meta.url)(id);',
    };
  },
});
