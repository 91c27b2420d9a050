import path from 'node:path';

import { type Rendering, renderProject } from '../../../generators/compose.ts';
import { ADOPTED, type Answers } from '../../../generators/model.ts';
import { loadConfig } from '../../config/load.ts';
import type { Config } from '../../config/schema.ts';
import { UserError } from '../../core/errors.ts';
import type { Io } from '../../core/io.ts';
import { CONFIG_FILE } from '../../core/names.ts';
import { addAgentFiles, detectHarnesses } from '../../hooks/setup.ts';
import { Draft } from '../../repo/draft.ts';
import { listFiles } from '../../repo/list-files.ts';
import { readPackageJson } from '../../repo/package-json.ts';
import { detectPackageManager } from '../../toolchain/package-manager.ts';
import { commonAnswers } from '../answers.ts';
import { addManifest, type Manifest, manifestOf, readManifest, withKept } from '../manifest.ts';
import type { InitOptions, InitPlan } from '../options.ts';
import { addRuntime, type Build, runningBuild } from '../runtime.ts';
import { homeTarget, planAdditions } from './add.ts';
import { adviceFor } from './advice.ts';
import { configOf } from './config.ts';
import { describeStock } from './describe.ts';
import type { Repository } from './layout.ts';
import { nextSteps } from './next-steps.ts';
import { addKeys, placeFiles, underTarget, withoutInstalled } from './place.ts';
import { type Stock, takeStock } from './stock.ts';
import { applyProjectStyle } from './style.ts';

/** The project as `init` finds it, or as it has begun to change it. */
interface Start {
  readonly answers: Answers;
  readonly build: Build;
  readonly config: Config;
  readonly notes: readonly string[];
  /** Absent the first time. */
  readonly manifest?: Manifest;
}

function firstAnswers(options: InitOptions, stock: Stock, repository: Repository, draft: Draft): Answers {
  const { root, packageManager } = repository;
  if (options.shape !== undefined) {
    throw new UserError(
      `--shape is for a new project, and ${root} already holds one. Drop it, or name an empty directory.`,
    );
  }
  const languages = stock.parts
    .toSorted((a, b) => Number(b.root === '.') - Number(a.root === '.'))
    .map(({ pack }) => pack);
  if (options.lang !== undefined && !languages.includes(options.lang)) {
    throw new UserError(
      `${root} holds files, but no ${options.lang} project to adopt. To create one, name an empty directory.`,
    );
  }
  const common = commonAnswers(options, root);
  const pm = packageManager && (options.pm ?? packageManager);
  const harnesses = common.harnesses ?? detectHarnesses(draft);
  return { lang: options.lang ?? languages[0] ?? 'ts', shape: ADOPTED, ...common, pm, add: [], harnesses, ci: false };
}

function hasOwnRuntime(draft: Draft): boolean {
  const pins = ['mise.toml', '.mise.toml'].map((name) => draft.read(name) ?? '').join('\n');
  return (
    readPackageJson(draft.root)?.dependencies['checkride'] !== undefined ||
    /^\s*["']npm:[^"']*checkride["']/m.test(pins)
  );
}

/** A config that is there decides what runs. It gets the proposed targets, if it declares none. */
function addConfig(draft: Draft, own: Config, found: Config): string[] {
  if (!draft.has(CONFIG_FILE)) return [];
  if (own.targets === undefined && found.targets)
    addKeys(draft, CONFIG_FILE, { targets: found.targets, unclaimed: found.unclaimed ?? {} });
  return [`${CONFIG_FILE} was here already, and where it names a check it decides.`];
}

async function firstStart(draft: Draft, repository: Repository, options: InitOptions): Promise<Start> {
  const own = loadConfig(path.join(draft.root, CONFIG_FILE)).config;
  const stock = await takeStock(repository);
  const answers = firstAnswers(options, stock, repository, draft);
  const build = answers.runtime || hasOwnRuntime(draft) ? runningBuild() : addRuntime(draft);
  const found = configOf(stock, repository.files);
  const kept = addConfig(draft, own, found);
  if (kept.length === 0) {
    const { parts } = await renderProject({ ...answers, tarball: build.tarball });
    addKeys(draft, CONFIG_FILE, { ...parts.config, ...found });
  }
  // Where "check" is taken, no script would name the dependency, and a dead-code check would call it unused.
  const check = readPackageJson(draft.root)?.scripts['check'];
  if (check !== undefined && !check.includes('checkride') && stock.checks.some(({ name }) => name === 'dead')) {
    addKeys(draft, 'package.json', { scripts: { checkride: 'checkride' } });
  }
  const advice = adviceFor(stock, repository, answers.pm !== undefined && build.tarball !== undefined);
  const next = options.baseline
    ? []
    : ['No check has run. If the repository has old findings, "init --baseline" grandfathers them.'];
  const notes = [...describeStock(stock, repository), ...kept, ...advice, ...next];
  return { answers, build, config: { ...found, ...own }, notes };
}

function laterStart(manifest: Manifest, root: string): Start {
  const { config } = loadConfig(path.join(root, CONFIG_FILE));
  return {
    answers: manifest.answers,
    build: manifest.build,
    config,
    manifest,
    notes: ['checkride is already set up here.'],
  };
}

/** Only the bases of the files that this run renders anew change. */
function updatedManifest(
  { manifest, build }: Start,
  answers: Answers,
  after: Rendering,
  before: Rendering | undefined,
): Manifest {
  const isNew = ({ path: file, contents }: Rendering['files'][number]): boolean =>
    before?.files.some((old) => old.path === file && old.contents === contents) !== true;
  const fresh = manifestOf(build, answers, after.files.filter(isNew));
  return { ...manifest, ...fresh, files: { ...manifest?.files, ...fresh.files } };
}

/** Adds to a project that exists only what it lacks. It runs no tool, and writes nothing. */
export async function planAdoption(directory: string, options: InitOptions, io: Io): Promise<InitPlan> {
  const draft = new Draft(directory);
  const { root } = draft;
  const files = await listFiles({ cwd: root, env: io.env, signal: io.signal });
  const repository = { root, files, env: io.env, packageManager: await detectPackageManager(root) };
  const manifest = readManifest(root);
  const start = manifest ? laterStart(manifest, root) : await firstStart(draft, repository, options);
  const { tarball } = start.build;

  const asked = commonAnswers(options, root);
  const wanted = asked.add.filter((slot) => !start.answers.add.includes(slot));
  const { scaffolded, checks, devDependencies } = planAdditions(wanted, start.config, repository, {
    ...start.answers,
    tarball,
  });
  const answers: Answers = {
    ...start.answers,
    add: [...start.answers.add, ...scaffolded],
    ci: start.answers.ci || options.ci === true,
    hooks: asked.hooks ?? start.answers.hooks,
    harnesses: asked.harnesses ?? start.answers.harnesses,
  };
  const before = manifest && (await renderProject({ ...start.answers, tarball }));
  const after = await renderProject({ ...answers, tarball });
  const target = homeTarget(start.config, answers);
  placeFiles(draft, after.files, before?.files ?? [], target);
  if (Object.keys(checks).length > 0) addKeys(draft, CONFIG_FILE, underTarget({ checks }, target));
  if (answers.pm) addKeys(draft, 'package.json', withoutInstalled({ devDependencies }, root));

  // A later run adds no hook that it is not asked for, since the user may have removed it.
  const hooks = manifest && !asked.hooks && !asked.harnesses ? [] : answers.hooks;
  const { pm: packageManager, harnesses } = answers;
  addAgentFiles(draft, {
    packageManager,
    notes: after.parts.agents,
    hooks,
    harnesses,
    holdGate: options.baseline,
    force: options.force,
  });
  const updated = withKept(draft, updatedManifest(start, answers, after, before), manifest);
  if (JSON.stringify(updated) !== JSON.stringify(manifest)) addManifest(draft, updated);
  applyProjectStyle(draft);

  const finish = async (): Promise<number> => (await import('./finish.ts')).finishWithBaseline(root, answers, io);
  const steps = nextSteps(draft, answers, options.install === true);
  return {
    mode: 'existing',
    creation: draft.toCreation(),
    notes: start.notes,
    ...steps,
    finish: options.baseline ? finish : undefined,
  };
}
