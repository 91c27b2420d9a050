import fs from 'node:fs';
import path from 'node:path';

import type { TestContext } from 'vitest';

import { cleanEnv, project } from '../../test/support/project.ts';
import { mustRun, npmTools, provisionOnce, TOOL_CACHE } from './provision.ts';

const MISE_PACKAGE = `@jdxcode/mise-${process.platform}-${process.arch}`;
const MISE_VERSION = '2026.9.15';
const MISE_HOME = path.join(TOOL_CACHE, `mise-${MISE_VERSION}`);

/** Under their own backends, mise would take these for broken installs and replace them. */
const ALWAYS_FROM_CONDA = ['go', 'rust'];

/** Tools whose name in mise differs from their package's on conda-forge. */
const CONDA_NAMES: Record<string, string> = { shfmt: 'go-shfmt' };

export interface MiseTools {
  /** For `Project.env`: mise is on PATH and has the tools installed. The tools themselves are not on PATH. */
  env: Record<string, string>;
  /** The same, with the tools first on PATH, for a project that pins nothing. */
  onPath: Record<string, string>;
  /** The directory that holds each tool's programs. */
  bins: Record<string, string>;
  versions: Record<string, string>;
}

/** Real mise with private directories, which takes each of `names` from conda-forge. */
async function miseEnv(names: string[]): Promise<Record<string, string>> {
  const modules = await npmTools({ [MISE_PACKAGE]: MISE_VERSION });
  const backends = [...ALWAYS_FROM_CONDA, ...names].map((name) => [
    `MISE_BACKENDS_${name.toUpperCase().replaceAll('-', '_')}`,
    `conda:${CONDA_NAMES[name] ?? name}`,
  ]);
  return {
    PATH: [path.join(modules, MISE_PACKAGE, 'bin'), cleanEnv().PATH].join(path.delimiter),
    MISE_DATA_DIR: path.join(MISE_HOME, 'data'),
    MISE_CACHE_DIR: path.join(MISE_HOME, 'cache'),
    MISE_CONFIG_DIR: path.join(MISE_HOME, 'config'),
    MISE_STATE_DIR: path.join(process.env.CHECKRIDE_TEST_TMP ?? MISE_HOME, 'mise-state'),
    MISE_USE_VERSIONS_HOST: '0',
    MISE_DISABLE_UPDATE_WARNING: '1',
    // The Go of conda-forge would want that channel's C compiler.
    CGO_ENABLED: '0',
    ...Object.fromEntries(backends),
  };
}

function recordOf(name: string, version: string, how = 'provisioned') {
  return path.join(MISE_HOME, how, `${name.replaceAll(/[:/]/g, '-')}-${version}`);
}

async function install(name: string, version: string, env: Record<string, string>, place = project()) {
  const record = await provisionOnce(recordOf(name, version), async (empty) => {
    await mustRun(place, ['mise', 'install', '--yes', `${name}@${version}`], { env });
    const { stdout } = await mustRun(place, ['mise', 'bin-paths', `${name}@${version}`], { env });
    fs.writeFileSync(path.join(empty, 'bin'), stdout.split('\n')[0]);
  });
  return fs.readFileSync(path.join(record, 'bin'), 'utf8');
}

/** Gives what `provision` makes. When it fails, that is a failure under CI, and elsewhere a loud skip. */
export async function orSkip<Value>(context: TestContext, what: string, provision: () => Promise<Value>) {
  try {
    return await provision();
  } catch (error) {
    if (process.env.CI) throw error;
    const note = `${what} could not be installed. Connect to the npm registry and conda-forge, then run the tests again.`;
    process.stderr.write(`\nSKIPPED ${context.task.name}: ${note}\n${String(error)}\n`);
    return context.skip(note);
  }
}

/** Installs exact versions of tools through real mise: `test('…', async (t) => { await miseTools(t, { go: '1.26.1' }) })`. */
export function miseTools(context: TestContext, versions: Record<string, string>): Promise<MiseTools> {
  const tools = Object.entries(versions);
  return orSkip(context, `mise with ${tools.map((tool) => tool.join('@')).join(', ')}`, async () => {
    const env = await miseEnv(Object.keys(versions));
    const bins: Record<string, string> = {};
    for (const [name, version] of tools) bins[name] = await install(name, version, env);
    return { env, bins, versions, onPath: { ...env, PATH: [...Object.values(bins), env.PATH].join(path.delimiter) } };
  });
}

/** Installs a tool whose name holds its backend, such as a `go:` one, with the toolchains of `base`. */
export function miseInstall(base: MiseTools, name: string, version: string) {
  // mise takes its own installs off PATH, and gives an installer only what a config pins.
  const toolchains = ALWAYS_FROM_CONDA.filter((tool) => tool in base.versions);
  const pins = toolchains.map((tool) => `${tool} ${base.versions[tool]}\n`).join('');
  return install(name, version, base.env, project({ '.tool-versions': pins }));
}

/** Makes mise adopt programs that came another way, as `name` at `version`. */
export async function miseLink({ env }: MiseTools, name: string, version: string, programs: string[]) {
  await provisionOnce(recordOf(name, version, 'linked'), async (empty) => {
    fs.mkdirSync(path.join(empty, 'bin'));
    // Backends differ in where they look.
    for (const directory of [empty, path.join(empty, 'bin')]) {
      for (const program of programs) fs.symlinkSync(program, path.join(directory, path.basename(program)));
    }
    await mustRun(project(), ['mise', 'link', '--force', `${name}@${version}`, empty], { env });
  });
}
