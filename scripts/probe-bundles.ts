import type { Options } from 'tsup';

const COMMON: Options = {
  config: false,
  target: 'node22',
  silent: true,
  minify: true,
  noExternal: [/./],
  removeNodeProtocol: false,
};

/** The scripts that run inside a project's tools. The probe is CommonJS, because `--require` loads it before all else. */
export const PROBE_BUNDLES: readonly Options[] = [
  { ...COMMON, entry: { probe: 'src/cache/observe/probe/probe.ts' }, format: 'cjs' },
  { ...COMMON, entry: { 'vitest-shard-driver': 'src/tools/ts/vitest/shard-driver.ts' }, format: 'esm' },
  { ...COMMON, entry: { 'vitest-driver': 'src/tools/ts/vitest/driver.ts' }, format: 'esm' },
  { ...COMMON, entry: { 'jest-driver': 'src/tools/ts/jest/driver.ts' }, format: 'cjs' },
];
