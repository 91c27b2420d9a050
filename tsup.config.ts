import { existsSync } from 'node:fs';

import { defineConfig } from 'tsup';

import { startupPlugin } from './scripts/startup-plugin.ts';

const entry = {
  bin: 'src/bin.ts',
  index: 'src/index.ts',
  prosecheck: 'src/prosecheck-bin.ts',
  findings: 'src/findings.ts',
  plop: 'generators/plop.ts',
};

export default defineConfig({
  entry: Object.fromEntries(Object.entries(entry).filter(([, file]) => existsSync(file))),
  format: 'esm',
  platform: 'node',
  target: 'node22',
  splitting: true,
  clean: true,
  silent: true,
  metafile: true,
  removeNodeProtocol: false,
  minifyWhitespace: true,
  minifySyntax: true,
  esbuildPlugins: [startupPlugin()],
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
