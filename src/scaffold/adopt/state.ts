import path from 'node:path';

import { renderProject } from '../../../generators/compose.ts';
import { ADOPTED, type Answers } from '../../../generators/model.ts';
import { detectClients } from '../../agents/install/setup.ts';
import { loadConfig } from '../../config/load.ts';
import type { Config } from '../../config/schema.ts';
import { UserError } from '../../model/errors.ts';
import { CONFIG_FILE, RUNTIME_DIR } from '../../model/names.ts';
import type { Draft } from '../../project/draft.ts';
import { readPackageJson } from '../../project/package-json.ts';
import { findRoot } from '../../project/root.ts';
import { commonAnswers } from '../answers.ts';
import type { Manifest } from '../manifest.ts';
import { addKeys } from '../merge/add-missing.ts';
import type { InitOptions } from '../options.ts';
import { addRuntime, runningBuild, type RuntimeBuild } from '../runtime.ts';
import { adviceFor } from './advice.ts';
import { configOf } from './config.ts';
import { describeSetup } from './describe.ts';
import { type DetectedSetup, detectSetup } from './detect-setup.ts';
import type { Repository } from './layout.ts';

/** What `init` knows about an existing project before it handles `--add`. */
export interface AdoptionState {
  readonly answers: Answers;
  readonly build: RuntimeBuild;
  readonly config: Config;
  readonly notes: readonly string[];
  /** The manifest is absent on the run that adopts the project. */
  readonly manifest?: Manifest;
}

function firstAnswers(options: InitOptions, setup: DetectedSetup, repository: Repository, draft: Draft): Answers {
  const { root, packageManager } = repository;
  if (options.shape !== undefined)
    throw new UserError(
      `--shape is for a new project, and ${root} already holds one. Drop it, or name an empty directory.`,
    );
  if (setup.targets.length === 0 && findRoot(root) !== root) {
    throw new UserError(`${root} is no project, but lies inside the one at ${findRoot(root)}. Run init there.`);
  }
  const languages = setup.targets
    .toSorted((a, b) => Number(b.root === '.') - Number(a.root === '.'))
    .map(({ pack }) => pack);
  if (options.lang !== undefined && !languages.includes(options.lang)) {
    throw new UserError(
      `${root} holds files, but no ${options.lang} project to adopt. To create one, name an empty directory.`,
    );
  }
  const common = commonAnswers(options, root);
  const pm = packageManager && (options.pm ?? packageManager);
  const harnesses = common.harnesses ?? detectClients(draft);
  return { lang: options.lang ?? languages[0] ?? 'ts', shape: ADOPTED, ...common, pm, add: [], harnesses, ci: false };
}

function hasOwnRuntime(draft: Draft): boolean {
  const pins = ['mise.toml', '.mise.toml'].map((name) => draft.read(name) ?? '').join('\n');
  const dependency = readPackageJson(draft.root)?.dependencies['checkride'];
  // There is no manifest yet, so a vendored copy can only be left over from a killed init.
  const isVendored = dependency?.startsWith(`file:${RUNTIME_DIR}/`) ?? false;
  return (dependency !== undefined && !isVendored) || /^\s*["']npm:[^"']*checkride["']/m.test(pins);
}

/**
 * Adds the proposed targets to an existing config that declares none, and returns a note for the user. Without a
 * config, it returns no notes.
 */
function addConfig(draft: Draft, existingConfig: Config, found: Config): string[] {
  if (!draft.has(CONFIG_FILE)) return [];
  if (existingConfig.targets === undefined && found.targets)
    addKeys(draft, CONFIG_FILE, { targets: found.targets, unclaimed: found.unclaimed ?? {} });
  return [`${CONFIG_FILE} was here already, and where it names a check it decides.`];
}

export async function beginAdoption(
  draft: Draft,
  repository: Repository,
  options: InitOptions,
): Promise<AdoptionState> {
  const existingConfig = loadConfig(path.join(draft.root, CONFIG_FILE)).config;
  const setup = await detectSetup(repository);
  const answers = firstAnswers(options, setup, repository, draft);
  const build = answers.runtime || hasOwnRuntime(draft) ? runningBuild() : addRuntime(draft);
  const found = configOf(setup, repository.files);
  const hadConfig = draft.has(CONFIG_FILE);
  const configNotes = addConfig(draft, existingConfig, found);
  if (!hadConfig) {
    const { contributions } = await renderProject({ ...answers, tarball: build.tarball });
    addKeys(draft, CONFIG_FILE, { ...contributions.config, ...found });
  }
  // If the "check" script is taken, no script would name checkride, and a dead-code check would call the dependency
  // unused.
  const check = readPackageJson(draft.root)?.scripts['check'];
  if (check !== undefined && !check.includes('checkride') && setup.checks.some(({ name }) => name === 'dead')) {
    addKeys(draft, 'package.json', { scripts: { checkride: 'checkride' } });
  }
  const advice = adviceFor(repository, answers.pm !== undefined && build.tarball !== undefined);
  const next = options.baseline
    ? []
    : ['No check has run. If the repository has old findings, "init --baseline" grandfathers them.'];
  const notes = [...describeSetup(setup, repository), ...configNotes, ...advice, ...next];
  return { answers, build, config: { ...found, ...existingConfig }, notes };
}

export function resumeAdoption(manifest: Manifest, root: string): AdoptionState {
  const { config } = loadConfig(path.join(root, CONFIG_FILE));
  return {
    answers: manifest.answers,
    build: manifest.build,
    config,
    manifest,
    notes: ['checkride is already set up here.'],
  };
}
