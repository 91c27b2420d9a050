import path from 'node:path';

import { readText } from '../lib/fs/files.ts';
import { splitLines } from '../lib/text.ts';
import type { ProgramSpec } from '../model/program.ts';
import { findUpward } from '../project/find-upward.ts';
import { copiedState, MISE_OFFLINE } from './mise-state.ts';
import { findOnPath } from './path.ts';
import type { Pin, PinContext } from './pin.ts';
import { probe } from './probe.ts';

/** These variables turn off update checks, and installs by a version manager's shim. */
export const TERRAFORM_OFFLINE = {
  CHECKPOINT_DISABLE: '1',
  TFENV_AUTO_INSTALL: 'false',
  TOFUENV_AUTO_INSTALL: 'false',
  TENV_AUTO_INSTALL: 'false',
} as const;

export function versionFileOf(
  { versionFile }: ProgramSpec,
  start: Pick<PinContext, 'root' | 'cwd'>,
): string | undefined {
  return versionFile && findUpward(start, versionFile.name);
}

/** A keyword such as `latest` or `min-required` pins nothing. */
export function exactVersionIn(file: string): string | undefined {
  const [line = ''] = splitLines(readText(file) ?? '')
    .map((text) => text.replace(/#.*/, '').trim())
    .filter(Boolean);
  return /^v?(\d+\.\d+\.\d+[\w.-]*)$/.exec(line)?.[1];
}

async function fromMise(
  { bin, mise: [key = bin] = [] }: ProgramSpec,
  version: string,
  file: string,
  context: PinContext,
): Promise<string | undefined> {
  const mise = findOnPath('mise', context);
  const state = mise === undefined ? undefined : await copiedState(mise, [{ key, version, file }], context);
  const install = state && 'installs' in state ? state.installs.find((each) => each.version === version) : undefined;
  return findOnPath(bin, { ...context, env: { PATH: install?.binDirs.join(path.delimiter) } });
}

/** The shims of tfenv, tofuenv and tenv read the same file, so the copy on `PATH` is asked which version it is. */
async function locate(
  spec: ProgramSpec,
  version: string,
  file: string,
  context: PinContext,
): Promise<{ program?: string; other?: string }> {
  const program = findOnPath(spec.bin, context);
  const env = { ...context.env, ...TERRAFORM_OFFLINE, ...MISE_OFFLINE };
  const answer = program && (await probe([program, 'version', '-json'], { ...context, env }));
  const other = /"terraform_version":\s*"([^"]+)"/.exec(answer ? answer.stdout : '')?.[1];
  return other === version ? { program } : { program: await fromMise(spec, version, file, context), other };
}

/** `.terraform-version` or `.opentofu-version`. A shim would obey the checkout, so a static-only run ignores them. */
export const tfVersionPin: Pin = async (spec, context) => {
  const file = context.staticOnly ? undefined : versionFileOf(spec, context);
  const version = file && exactVersionIn(file);
  if (!file || !version) return undefined;
  const { bin } = spec;
  const { program, other } = await context.once(`${file}:${context.cwd}`, () => locate(spec, version, file, context));
  if (program) return { bin, command: [program], pinSource: 'tf-version', version, evidence: [file] };

  const installers: Record<string, string> = {
    ...(spec.versionFile && { [spec.versionFile.manager]: `install ${version}` }),
    tenv: `${bin} install ${version}`,
  };
  const manager = Object.keys(installers).find((name) => findOnPath(name, context));
  return {
    bin,
    missing: `${path.relative(context.root, file)} pins ${bin} ${version}, but ${other ? `${other} is on PATH` : 'it is not installed'}`,
    install: manager ? `${manager} ${installers[manager]}` : `mise install ${spec.mise?.[0]}@${version}`,
    pinSource: 'tf-version',
    version,
  };
};
