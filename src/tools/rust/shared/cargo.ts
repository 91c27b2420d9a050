import path from 'node:path';

import * as z from 'zod/mini';

import { isInside } from '../../../lib/fs/paths.ts';
import { hasFlag } from '../../../lib/process/arguments.ts';
import type { Reads } from '../../../model/plan.ts';
import type { ProgramSpec } from '../../../model/program.ts';
import { crateDirectories } from '../../../toolchain/cargo-manifests.ts';
import { RUSTUP_OFFLINE } from '../../../toolchain/rust-toolchain.ts';
import type { RunContext, Scope } from '../../adapter.ts';
import { affectedMembers, type Member } from '../../shared/members.ts';
import { parseJson } from '../../shared/parsing.ts';

export const CARGO: ProgramSpec = { bin: 'cargo', mise: ['rust'], rustComponent: 'cargo' };

export const CARGO_ENV = { ...RUSTUP_OFFLINE, CARGO_NET_OFFLINE: 'true', CARGO_TERM_COLOR: 'never' } as const;

/** Keeps a check from rewriting a lockfile that the project commits. */
export function lockedFlag({ files, readOnly, args }: RunContext): string[] {
  return (readOnly || files.includes('Cargo.lock')) && !hasFlag(args, '--locked', '--frozen') ? ['--locked'] : [];
}

const Metadata = z.object({
  packages: z.array(
    z.object({
      name: z.string(),
      version: z.string(),
      manifest_path: z.string(),
      dependencies: z.array(z.object({ name: z.string() })),
    }),
  ),
});

export interface Crate extends Member {
  readonly name: string;
  readonly version: string;
}

/** `undefined` when cargo cannot read the manifests. */
export async function workspaceCrates(context: RunContext): Promise<Crate[] | undefined> {
  const { exitCode, stdout } = await context.capture(['metadata', '--no-deps', '--format-version=1'], {
    program: 'cargo',
  });
  if (exitCode !== 0) return undefined;
  const { packages } = parseJson(stdout, Metadata);
  // By name, so that a registry dependency which `[patch]` turns into a member counts too.
  const directories = new Map(packages.map(({ name, manifest_path: manifest }) => [name, path.dirname(manifest)]));
  return packages.map(({ name, version, manifest_path: manifest, dependencies }) => ({
    name,
    version,
    directory: path.dirname(manifest),
    uses: dependencies.flatMap((dependency) => directories.get(dependency.name) ?? []),
  }));
}

/** These change how every member is built or linted. */
const GOVERNING =
  /(^|\/)(Cargo\.(toml|lock)|rust-toolchain(\.toml)?|\.?clippy\.toml|\.cargo\/.*|\.config\/nextest\.toml)$/;

/** The changed members of a workspace, and those that depend on them. `undefined` is all of them. */
export async function affectedCrates(changed: readonly string[], context: RunContext): Promise<Crate[] | undefined> {
  const { args, cwd } = context;
  const choosesItself = hasFlag(
    args,
    '--exclude',
    '--package',
    '-p',
    '--features',
    '-F',
    '--manifest-path',
    '--lib',
    '--bin',
    '--test',
    '--doc',
  );
  if (!hasFlag(args, '--workspace') || choosesItself || changed.some((file) => GOVERNING.test(file))) return undefined;
  const crates = await workspaceCrates(context);
  return crates && affectedMembers(crates, changed, cwd);
}

export function argsForCrates(
  crates: readonly Crate[] | undefined,
  args: readonly string[],
): string[] | 'none' | undefined {
  if (crates?.length === 0) return 'none';
  return (
    crates &&
    args.flatMap((arg) =>
      arg === '--workspace' ? crates.map(({ name, version }) => `--package=${name}@${version}`) : [arg],
    )
  );
}

export async function affectedPackages(
  changed: readonly string[],
  context: RunContext,
): Promise<string[] | 'none' | undefined> {
  return argsForCrates(await affectedCrates(changed, context), context.args);
}

/** From `PATH`, cargo is a proxy that stays the same while rustup changes what it starts. */
const RUSTUP_STATE = ['settings.toml', 'toolchains', 'tmp'];

function settingsFiles({ env }: Scope): string[] {
  const configs = ['config.toml', 'config'];
  return [
    'Cargo.toml',
    'Cargo.lock',
    'rust-toolchain.toml',
    'rust-toolchain',
    ...configs.flatMap((name) => [`.cargo/${name}`, `${env['CARGO_HOME'] || '~/.cargo'}/${name}`]),
    ...RUSTUP_STATE.map((name) => `${env['RUSTUP_HOME'] || '~/.rustup'}/${name}`),
  ];
}

function withSettings(scope: Scope, reads: Reads): Reads {
  return { ...reads, env: ['CARGO*', 'RUST*', 'XDG_*'], outside: [...settingsFiles(scope), ...(reads.outside ?? [])] };
}

/** `undefined` when a path dependency leads out of the project, where the cache sees no change. */
export function cargoReads(scope: Scope, reads: Reads): Reads | undefined {
  if (crateDirectories(scope).some((directory) => !isInside(scope.root, directory))) return undefined;
  return withSettings(scope, reads);
}

/** Build scripts and macros are code, and `include_str!` reads Markdown, so a compile may read anything. */
export function compileReads(scope: Scope, outside: readonly string[] = []): Reads {
  return withSettings(scope, { kind: 'analyser', loadsCode: true, outside });
}
