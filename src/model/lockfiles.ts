import { PACKAGE_MANAGERS } from './slots.ts';

/** The lockfiles of each package manager. */
export const LOCKFILES = {
  pnpm: ['pnpm-lock.yaml'],
  npm: ['package-lock.json', 'npm-shrinkwrap.json'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
  cargo: ['Cargo.lock'],
  uv: ['uv.lock'],
} as const;

export const ALL_LOCKFILES: readonly string[] = Object.values(LOCKFILES).flat();

export const JS_LOCKFILES: readonly string[] = PACKAGE_MANAGERS.flatMap((manager) => LOCKFILES[manager]);
