import path from 'node:path';

import type { TestContext } from 'vitest';

import { MISE_VERSIONS } from '../../../generators/blocks/mise/versions.ts';
import type { PackageManager } from '../../../src/model/slots.ts';
import { cleanEnv, Project, type Variables } from '../../../test/support/project.ts';
import { managerEnv } from '../../support/managers.ts';
import { miseTools, orSkip } from '../../support/mise.ts';
import { mustRun, TOOL_CACHE } from '../../support/provision.ts';
import type { Toolchain } from './subject.ts';

const LAUNCHER = '.checkride/bin/checkride';

/** The tools report to nobody, and leave nothing behind. Nx would keep its cache in the home directory. */
const QUIET = {
  ASTRO_TELEMETRY_DISABLED: '1',
  DO_NOT_TRACK: '1',
  NEXT_TELEMETRY_DISABLED: '1',
  NUXT_TELEMETRY_DISABLED: '1',
  NX_CACHE_DIRECTORY: '.nx/cache',
  NX_DAEMON: 'false',
  NX_NO_CLOUD: 'true',
  TURBO_NO_UPDATE_NOTIFIER: '1',
  TURBO_TELEMETRY_DISABLED: '1',
};

const manager = (name: PackageManager) => (context: TestContext) =>
  orSkip(context, name, async () => ({ ...(await managerEnv(name)), ...QUIET }));

/** mise only fetches the programs. The project gets them on `PATH`, and never sees mise. */
async function onPath(context: TestContext, versions: Record<string, string>): Promise<Variables> {
  const { bins } = await miseTools(context, versions);
  return {
    PATH: [...Object.values(bins), cleanEnv().PATH].join(path.delimiter),
    // The launcher unpacks there.
    XDG_CACHE_HOME: path.join(process.env.CHECKRIDE_TEST_TMP ?? '', 'cache'),
  };
}

async function pythonEnv(context: TestContext, others: Record<string, string> = {}): Promise<Variables> {
  return {
    ...(await onPath(context, { ...others, python: '3.13.15' })),
    PIP_CACHE_DIR: path.join(TOOL_CACHE, 'stores', 'pip'),
    UV_CACHE_DIR: path.join(TOOL_CACHE, 'stores', 'uv'),
    UV_PYTHON_DOWNLOADS: 'never',
  };
}

export const NPM: Toolchain = {
  env: manager('npm'),
  lock: 'npm install --package-lock-only --ignore-scripts',
  install: 'npm ci',
  checkride: 'npx --no -- checkride',
};

export const PNPM: Toolchain = {
  env: manager('pnpm'),
  lock: 'pnpm install --lockfile-only --ignore-scripts',
  install: 'pnpm install --frozen-lockfile',
  checkride: 'pnpm exec checkride',
};

export const BUN: Toolchain = {
  env: manager('bun'),
  lock: 'bun install --lockfile-only --ignore-scripts',
  install: 'bun install --frozen-lockfile',
  checkride: 'bun run checkride',
};

export const UV: Toolchain = {
  env: (context) => pythonEnv(context, { uv: '0.12.21' }),
  lock: 'uv lock',
  install: 'uv sync --locked --all-packages',
  checkride: LAUNCHER,
};

export const PIP: Toolchain = {
  env: pythonEnv,
  install: 'python -m venv .venv && .venv/bin/pip install --no-compile -r requirements-dev.txt',
  checkride: LAUNCHER,
};

export const GO: Toolchain = {
  async env(context) {
    const env = await onPath(context, { go: MISE_VERSIONS.go, 'golangci-lint': MISE_VERSIONS['golangci-lint'] });
    // Go keeps its usual build cache, which spares compiling the standard library again.
    const { stdout } = await mustRun(new Project(), ['go', 'env', 'GOCACHE'], { env: { PATH: env.PATH } });
    // The Go of conda-forge would want that channel's C compiler.
    return { ...env, GOCACHE: stdout.trim(), CGO_ENABLED: '0' };
  },
  install: 'go mod download',
  checkride: LAUNCHER,
};
