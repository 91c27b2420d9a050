import path from 'node:path';

import { renderProject } from '../../../generators/compose.ts';
import { ADOPTED, type Answers } from '../../../generators/model.ts';
import { serialize } from '../../../generators/serialize.ts';
import { detectClients } from '../../agents/install/setup.ts';
import { loadConfig } from '../../config/load.ts';
import type { Config } from '../../config/schema.ts';
import { configOf } from '../../discovery/config.ts';
import { type DetectedSetup, detectSetup } from '../../discovery/detect-setup.ts';
import { describeUnsafe, findDrift } from '../../discovery/drift.ts';
import type { Repository } from '../../discovery/projects.ts';
import { type AdoptionRecord, recordOf } from '../../discovery/record.ts';
import { DISK, type FileSource } from '../../lib/fs/file-source.ts';
import { realPath } from '../../lib/fs/files.ts';
import { VERSION } from '../../model/build.ts';
import { UserError } from '../../model/errors.ts';
import { COMMANDS_FILE, CONFIG_FILE, RUNTIME_DIR } from '../../model/names.ts';
import type { Draft } from '../../project/draft.ts';
import { readPackageJson } from '../../project/package-json.ts';
import { findRoot } from '../../project/root.ts';
import { commonAnswers } from '../answers.ts';
import type { Manifest } from '../manifest.ts';
import { addKeys } from '../merge/add-missing.ts';
import type { InitOptions } from '../options.ts';
import { addRuntime, isOlder, runningBuild, type RuntimeBuild } from '../runtime.ts';
import { adviceFor } from './advice.ts';
import { describeDrift, describeSetup } from './describe.ts';
import { extendConfig } from './extend-config.ts';
import { nameInScript } from './pins.ts';

/** What `init` knows about an existing project before it handles `--add`. */
export interface AdoptionState {
  readonly answers: Answers;
  readonly build: RuntimeBuild;
  readonly config: Config;
  readonly setup: DetectedSetup;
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
  return {
    lang: options.lang ?? languages[0] ?? 'ts',
    shape: ADOPTED,
    ...common,
    pm,
    add: [],
    addOns: undefined,
    harnesses,
    ci: false,
  };
}

function hasOwnRuntime(draft: Draft): boolean {
  const pins = ['mise.toml', '.mise.toml'].map((name) => draft.read(name) ?? '').join('\n');
  const dependency = readPackageJson(draft.root)?.dependencies['checkride'];
  // There is no manifest yet, so a vendored copy can only be left over from a killed init.
  const isVendored = dependency?.startsWith(`file:${RUNTIME_DIR}/`) ?? false;
  return (dependency !== undefined && !isVendored) || /^\s*["']npm:[^"']*checkride["']/m.test(pins);
}

function addRecord(draft: Draft, record: AdoptionRecord): void {
  draft.write(COMMANDS_FILE, serialize(COMMANDS_FILE, record));
}

/** The config as the draft has it, with all that it extends. */
function configIn(draft: Draft): Config {
  const file = path.join(draft.root, CONFIG_FILE);
  const readText: FileSource['readText'] = (each, limit) =>
    each === realPath(file) ? draft.read(CONFIG_FILE) : DISK.readText(each, limit);
  return loadConfig(file, { source: { ...DISK, readText } }).config;
}

export async function beginAdoption(
  draft: Draft,
  repository: Repository,
  options: InitOptions,
): Promise<AdoptionState> {
  const drift = draft.has(CONFIG_FILE) ? await findDrift(repository) : undefined;
  const setup = drift?.setup ?? (await detectSetup(repository));
  const answers = firstAnswers(options, setup, repository, draft);
  const build = answers.runtime || hasOwnRuntime(draft) ? runningBuild() : addRuntime(draft);
  if (!drift) {
    const { contributions } = await renderProject({ ...answers, tarball: build.tarball });
    addKeys(draft, CONFIG_FILE, { ...contributions.config, ...configOf(setup, repository.files) });
  }
  addRecord(
    draft,
    recordOf(setup, drift ? extendConfig(draft, drift, repository.files, true) : setup.checks, drift?.record),
  );
  const configNotes = drift ? [`${CONFIG_FILE} was here already, and where it names a check it decides.`] : [];
  if (setup.checks.some(({ name }) => name === 'dead')) nameInScript(draft);
  const advice = adviceFor(repository, answers.pm !== undefined && build.tarball !== undefined);
  const next = options.baseline
    ? []
    : ['No check has run. If the repository has old findings, "init --baseline" grandfathers them.'];
  const notes = [...describeSetup(setup, repository), ...configNotes, ...advice, ...next];
  return { answers, build, config: configIn(draft), setup, notes };
}

/** Adds the checks for what the scripts and CI have gained since the last run. */
export async function resumeAdoption(
  draft: Draft,
  repository: Repository,
  manifest: Manifest,
  options: InitOptions,
): Promise<AdoptionState> {
  const { answers, build } = manifest;
  const drift = await findDrift(repository, answers.shape === ADOPTED ? undefined : manifest.files);
  const { setup, record, gained } = drift;
  const written = extendConfig(draft, drift, repository.files, false);
  const unsafe = drift.unsafe.map(describeUnsafe);
  if (unsafe.length > 0 && options.baseline) {
    throw new UserError(
      `${unsafe[0]}. Take it out of the script that the check runs. To keep it, run init without --baseline first.`,
    );
  }
  // The project's own copy would refuse the options that it does not know.
  if (written.length > 0 && isOlder(build.version, VERSION) && !options.dryRun) {
    throw new UserError(
      `The project has checkride ${build.version}, which cannot read the checks that ${VERSION} would add. Run "checkride upgrade", then init again.`,
    );
  }
  if (written.length + gained.length + unsafe.length > 0) addRecord(draft, recordOf(setup, written, record));
  const notes = [
    'checkride is already set up here.',
    ...describeDrift(drift, written),
    ...unsafe.map((line) => `${line}.`),
  ];
  return { answers, build, config: configIn(draft), setup, manifest, notes };
}
