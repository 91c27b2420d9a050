import type { PackageManager } from '../../../src/model/slots.ts';

// Each version must be over a day old at release, because pnpm and yarn refuse anything newer.
const VERSIONS = {
  '@arethetypeswrong/cli': '0.18.5',
  '@ast-grep/cli': '0.51.3',
  '@stryker-mutator/core': '10.3.0',
  '@stryker-mutator/vitest-runner': '10.3.0',
  '@types/node': '22.20.8',
  '@vitest/coverage-v8': '5.1.2',
  cspell: '10.7.0',
  fallow: '3.54.0',
  'markdownlint-cli2': '0.24.2',
  oxlint: '1.100.0',
  'oxlint-tsgolint': '7.1.2000',
  prettier: '3.10.3',
  publint: '0.3.25',
  typescript: '7.1.2',
  vite: '8.4.6',
  vitest: '5.1.2',
};

export const TOOL_PACKAGES: readonly string[] = Object.keys(VERSIONS);

export function pinned(...names: readonly (keyof typeof VERSIONS)[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, VERSIONS[name]]));
}

/** Each manager's version, and the npm package that ships it. */
export const MANAGER_PINS: Readonly<Record<PackageManager, { readonly npm: string; readonly version: string }>> = {
  pnpm: { npm: 'pnpm', version: '12.31.0' },
  npm: { npm: 'npm', version: '11.19.1' },
  yarn: { npm: '@yarnpkg/cli-dist', version: '4.19.0' },
  bun: { npm: 'bun', version: '1.5.0' },
};
