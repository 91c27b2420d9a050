import type { MissingProgram, ProgramSpec, ResolvedProgram } from '../model/program.ts';
import { goModToolPin } from './go-mod-tool.ts';
import { awaitsInstall, jsLockfilePin } from './js-lockfile.ts';
import { misePin, overridePin, shimEnv } from './mise.ts';
import { addCommand } from './package-manager.ts';
import { findOnPath } from './path.ts';
import type { Pin, PinContext } from './pin.ts';
import { rustToolchainPin } from './rust-toolchain.ts';
import { tfVersionPin } from './tf-version.ts';
import { uvLockPin, virtualEnvPin } from './uv-lock.ts';

/** The first of these that pins a program decides, even when its copy cannot run. */
const PIN_CHAIN: readonly Pin[] = [
  overridePin,
  jsLockfilePin,
  goModToolPin(resolveProgram),
  rustToolchainPin,
  uvLockPin,
  tfVersionPin,
  misePin,
  virtualEnvPin,
];

function howToPin(spec: ProgramSpec, context: PinContext): string {
  const { packageManager } = context;
  // Before an install there is no telling which package brings a custom check's command.
  if (spec.ambient && packageManager && spec.bin !== packageManager && awaitsInstall(context))
    return `${packageManager} install`;
  if (spec.bin.includes('/')) return `chmod +x ${spec.bin}, or correct the check's "command"`;
  if (spec.npm && packageManager) return addCommand(packageManager, [spec.npm]);
  const miseName = spec.mise?.[0] ?? (spec.npm && `npm:${spec.npm}`);
  return miseName ? `mise use --pin ${miseName}` : `install ${spec.bin} and put it on PATH`;
}

/** Finds the one copy of a program that may run. It never downloads or installs. */
export async function resolveProgram(
  spec: ProgramSpec,
  context: PinContext,
): Promise<ResolvedProgram | MissingProgram> {
  for (const pin of PIN_CHAIN) {
    // oxlint-disable-next-line no-await-in-loop -- a later link must not be asked once an earlier one declares the tool
    const pinned = await pin(spec, context);
    if (pinned) return pinned;
  }
  const { bin } = spec;
  const install = howToPin(spec, context);
  if (context.requirePins && !spec.ambient)
    return { bin, missing: `nothing pins ${bin}, and requirePins is on`, install };
  const program = findOnPath(bin, context);
  return program
    ? { bin, command: [program], pinSource: 'path', ...shimEnv(program, context) }
    : { bin, missing: `${bin} is not ${bin.includes('/') ? 'an executable file' : 'installed'}`, install };
}
