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
  oxfmt: '0.85.0',
  oxlint: '1.100.0',
  'oxlint-tsgolint': '7.1.2000',
  prettier: '3.10.3',
  publint: '0.3.25',
  typescript: '7.1.2',
  vite: '8.4.6',
  vitest: '5.1.2',
};

/** What the kinds of app, and the first tests of frameworks, depend on. */
const APP_VERSIONS = {
  '@hono/node-server': '2.2.0',
  '@hono/zod-validator': '0.9.1',
  '@testing-library/dom': '10.4.2',
  '@testing-library/react': '16.3.3',
  '@testing-library/svelte': '5.4.2',
  '@testing-library/user-event': '14.6.15',
  '@types/react': '19.3.4',
  '@types/react-dom': '19.3.0',
  '@vitejs/plugin-react': '6.4.0',
  '@vue/test-utils': '2.6.0',
  'happy-dom': '21.0.3',
  hono: '5.0.7',
  react: '19.3.1',
  'react-dom': '19.3.1',
  zod: '4.6.7',
};

export const VITEST_FOR_NODE_20 = '4.1.12';

const ALL_VERSIONS = { ...VERSIONS, ...APP_VERSIONS };

export const TOOL_PACKAGES: readonly string[] = Object.keys(VERSIONS);

export function pinned(...names: readonly (keyof typeof ALL_VERSIONS)[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, ALL_VERSIONS[name]]));
}

/** Each manager's version, and the npm package that ships it. */
export const MANAGER_PINS: Readonly<Record<PackageManager, { readonly npm: string; readonly version: string }>> = {
  pnpm: { npm: 'pnpm', version: '12.31.0' },
  npm: { npm: 'npm', version: '11.19.1' },
  yarn: { npm: '@yarnpkg/cli-dist', version: '4.19.0' },
  bun: { npm: 'bun', version: '1.5.0' },
};
