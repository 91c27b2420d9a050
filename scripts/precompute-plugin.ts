import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';

import type { Plugin } from './stubs-plugin.ts';

/** For plain data and regular expressions, what `inspect` prints in full is JavaScript. */
const IN_FULL = { depth: null, maxArrayLength: null, maxStringLength: null };

/** Runs each `precomputed.ts` during the build, and bundles its exports as literals, without anything that it imports. */
export const precomputePlugin: Plugin = {
  name: 'precompute',
  setup(build) {
    build.onLoad({ filter: /\/precomputed\.ts$/ }, async ({ path: file }) => {
      const values: Record<string, unknown> = await import(pathToFileURL(file).href);
      const lines = Object.entries(values).map(([name, value]) => `export const ${name} = ${inspect(value, IN_FULL)};`);
      return { contents: lines.join('\n') };
    });
  },
};
