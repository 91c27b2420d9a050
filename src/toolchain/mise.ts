import fs from 'node:fs';
import path from 'node:path';

import { isDirectory, isFile, realPath } from '../lib/fs/files.ts';
import { isInside } from '../lib/fs/paths.ts';
import { shellLine } from '../lib/text.ts';
import { stringsIn, valueAt } from '../lib/unknown.ts';
import { UserError } from '../model/errors.ts';
import type { MissingProgram, ProgramSpec, ResolvedProgram } from '../model/program.ts';
import { PACKAGE_MANAGERS } from '../model/slots.ts';
import { checkoutOf } from '../project/root.ts';
import { entryFor, miseEntriesOf, type MiseEntry, projectEntries, shortName } from './mise-config.ts';
import {
  copiedState,
  fileState,
  isPlainEntry,
  MISE_OFFLINE,
  type MiseInstall,
  type MiseState,
  projectState,
} from './mise-state.ts';
import { findOnPath } from './path.ts';
import type { Pin, PinContext } from './pin.ts';

export const INSTALL_MISE = 'curl https://mise.run | sh';

/** A mise file names these as advice: a TypeScript project works without mise. */
const ADVISORY: ReadonlySet<string> = new Set(['node', ...PACKAGE_MANAGERS]);

/** What a toolchain needs, of all that `mise env` sets, to run the pinned version. */
function toolchainEnv(key: string, miseEnv: unknown): Record<string, string> {
  const pick = (...names: string[]): Record<string, string> =>
    Object.fromEntries(names.flatMap((name) => stringsIn(valueAt(miseEnv, name)).map((value) => [name, value])));
  // An empty GOROOT is the binary's own, and `local` keeps go.mod from switching to another Go.
  if (shortName(key) === 'go') return { GOROOT: '', ...pick('GOROOT'), GOTOOLCHAIN: 'local' };
  return shortName(key) === 'rust' ? pick('RUSTUP_TOOLCHAIN', 'RUSTUP_HOME', 'CARGO_HOME') : {};
}

function nativeIn({ npm, native }: ProgramSpec, { directory }: MiseInstall): string | undefined {
  if (!npm || !native) return undefined;
  const packageDir = ['node_modules', 'lib/node_modules'].map((at) => path.join(directory, at, npm)).find(isDirectory);
  const program = packageDir && native(fs.realpathSync(packageDir));
  return program && isFile(program) ? program : undefined;
}

interface MisePins {
  readonly pinSource: 'mise' | 'override';
  readonly entries: readonly MiseEntry[];
  /** Comes from a checkout that a static-only run must not trust. */
  readonly isUntrusted: boolean;
  state(mise: string): Promise<MiseState>;
}

async function resolveFrom(
  source: MisePins,
  spec: ProgramSpec,
  context: PinContext,
): Promise<ResolvedProgram | MissingProgram | undefined> {
  const entry = ADVISORY.has(spec.bin) || spec.bin.includes('/') ? undefined : entryFor(spec, source.entries);
  if (!entry) return undefined;
  const { bin } = spec;
  const { pinSource } = source;
  const file = isInside(context.root, entry.file) ? path.relative(context.root, entry.file) : entry.file;
  const installIt = shellLine(['mise', 'install', `${entry.key}@${entry.version}`]);
  const missing = (why: string, install: string): MissingProgram => ({
    bin,
    missing: `${file} pins ${entry.key} ${entry.version}, but ${why}`,
    install,
    pinSource,
    version: entry.version,
  });

  if (source.isUntrusted && !isPlainEntry(entry))
    return missing('a static-only run takes only a plain version', 'name the tool in the file given to --pins');
  const mise = findOnPath('mise', context);
  if (!mise) return missing('mise is not installed', `${INSTALL_MISE} && ${installIt}`);
  const stateKey = `${pinSource}:${source.entries.map((each) => each.file).join('\0')}`;
  const state = await context.once(stateKey, () =>
    source.isUntrusted ? copiedState(mise, source.entries, context) : source.state(mise),
  );
  if ('error' in state) return missing(`mise cannot read it (${state.error})`, 'mise trust && mise install');

  const install =
    state.installs.find(({ key }) => key === entry.key) ??
    state.installs.find(({ key }) => shortName(key) === shortName(entry.key));
  if (!install) return missing('it is not installed', isPlainEntry(entry) ? installIt : 'mise install');
  const program = findOnPath(bin, { ...context, env: { PATH: install.binDirs.join(path.delimiter) } });
  if (!program) return missing(`its install has no ${bin}`, installIt.replace('install', 'install --force'));
  return {
    bin,
    command: [nativeIn(spec, install) ?? program],
    pinSource,
    version: install.version,
    pathDirs: install.binDirs,
    env: toolchainEnv(entry.key, state.env),
    // The parent changes when another version is installed, which a loose pin may then mean.
    evidence: [...new Set(source.entries.map((each) => each.file)), path.dirname(install.directory)],
  };
}

/** The reviewer's `--pins` file, which comes before every pin of the repository's. */
export const overridePin: Pin = async (spec, context) => {
  const { pinsFile } = context;
  if (pinsFile === undefined) return undefined;
  if (!isFile(pinsFile)) throw new UserError(`${pinsFile} does not exist. Give --pins the path of a mise.toml.`);
  const source: MisePins = {
    pinSource: 'override',
    entries: miseEntriesOf(pinsFile),
    isUntrusted: context.staticOnly && isInside(context.root, realPath(pinsFile)),
    state: (mise) => fileState(mise, pinsFile, context),
  };
  return resolveFrom(source, spec, context);
};

/** The repository's own mise files. */
export const misePin: Pin = async (spec, context) => {
  if (context.pinsFile !== undefined) return undefined;
  const source: MisePins = {
    pinSource: 'mise',
    entries: await context.once(`mise files:${context.cwd}`, async () => projectEntries(context)),
    isUntrusted: context.staticOnly,
    state: (mise) => projectState(mise, context),
  };
  return resolveFrom(source, spec, context);
};

/** A program on `PATH` may be a shim of mise, which would install a tool or obey the repository's mise files. */
export function shimEnv(program: string, { root, staticOnly, pinsFile }: PinContext): Pick<ResolvedProgram, 'env'> {
  if (path.basename(realPath(program)) !== 'mise') return {};
  const globalOnly = { MISE_SAFE: '1', MISE_IGNORED_CONFIG_PATHS: checkoutOf(root) };
  return { env: { ...MISE_OFFLINE, ...(staticOnly || pinsFile !== undefined ? globalOnly : {}) } };
}
