import path from 'node:path';

import { parseToml } from '../lib/formats/toml.ts';
import { isFile, readText } from '../lib/fs/files.ts';
import { shellLine } from '../lib/text.ts';
import { stringAt } from '../lib/unknown.ts';
import type { MissingProgram } from '../model/program.ts';
import { findUpward } from '../project/find-upward.ts';
import { findOnPath } from './path.ts';
import type { Pin, PinContext } from './pin.ts';
import { probe } from './probe.ts';

export const RUSTUP_OFFLINE = { RUSTUP_AUTO_INSTALL: '0' } as const;

const INSTALL_RUSTUP = "curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh";

/** A channel, or the absolute path of a toolchain. The older file may hold just the channel. */
function toolchainIn(file: string): string | undefined {
  const text = (readText(file) ?? '').trim();
  if (/^[\w.-]+$/.test(text)) return text;
  const settings = parseToml(text, file);
  const directory = stringAt(settings, 'toolchain', 'path');
  return directory ? path.resolve(path.dirname(file), directory) : stringAt(settings, 'toolchain', 'channel');
}

async function locate(
  rustup: string,
  toolchain: string,
  context: PinContext,
): Promise<{ rustc: string; version: string | undefined } | undefined> {
  const options = { ...context, env: { ...context.env, ...RUSTUP_OFFLINE, RUSTUP_TOOLCHAIN: toolchain } };
  const which = await probe([rustup, 'which', `--toolchain=${toolchain}`, 'rustc'], options);
  if (which.error !== undefined) return undefined;
  const rustc = which.stdout.trim();
  const { stdout } = await probe([rustc, '--version'], options);
  return { rustc, version: /^rustc (\S+)/.exec(stdout)?.[1] };
}

/** `rust-toolchain.toml`, through rustup. It can name a toolchain in the checkout, so a static-only run ignores it. */
export const rustToolchainPin: Pin = async ({ bin, rustComponent }, context) => {
  if (rustComponent === undefined || context.staticOnly) return undefined;
  const file = findUpward(context, 'rust-toolchain', 'rust-toolchain.toml');
  const toolchain = file && toolchainIn(file);
  if (!file || !toolchain) return undefined;

  const pinSource = 'rust-toolchain';
  const missing = (why: string, install: string): MissingProgram => ({
    bin,
    missing: `${path.relative(context.root, file)} pins Rust ${toolchain}, but ${why}`,
    install,
    pinSource,
    version: toolchain,
  });
  const installIt = shellLine(['rustup', 'toolchain', 'install', toolchain, '--component', 'clippy,rustfmt']);
  const rustup = findOnPath('rustup', context);
  if (!rustup) return missing('rustup is not installed', `${INSTALL_RUSTUP} && ${installIt}`);
  const found = await context.once(`rustup:${toolchain}`, () => locate(rustup, toolchain, context));
  if (!found) return missing('it is not installed', installIt);

  const binDir = path.dirname(found.rustc);
  const program = path.join(binDir, bin);
  if (!isFile(program)) {
    return missing(
      `its ${rustComponent} component is not installed`,
      shellLine(['rustup', 'component', 'add', rustComponent, '--toolchain', toolchain]),
    );
  }
  return {
    bin,
    command: [program],
    pinSource,
    version: found.version ?? toolchain,
    pathDirs: [binDir],
    env: { RUSTUP_TOOLCHAIN: toolchain },
    evidence: [file, found.rustc],
  };
};
