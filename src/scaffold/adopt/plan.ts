import { type Rendering, renderProject } from '../../../generators/compose.ts';
import { ADOPTED, type Answers } from '../../../generators/model.ts';
import { addAgentFiles } from '../../agents/install/setup.ts';
import type { Creation } from '../../model/creation.ts';
import type { Io } from '../../model/io.ts';
import { MANIFEST_FILE } from '../../model/names.ts';
import { Draft } from '../../project/draft.ts';
import { listFiles } from '../../project/list-files.ts';
import { detectPackageManager } from '../../toolchain/package-manager.ts';
import { commonAnswers } from '../answers.ts';
import { addManifest, type Manifest, manifestOf, readManifest, withKept } from '../manifest.ts';
import type { InitOptions, InitPlan } from '../options.ts';
import { homeTarget, planAdditions } from './add.ts';
import { installsOf } from './installs.ts';
import { nextSteps } from './next-steps.ts';
import { placeFiles } from './place.ts';
import { passSpellingChecks } from './spelling.ts';
import { type AdoptionState, firstStart, laterStart } from './start.ts';
import { applyProjectStyle, reserveStanza } from './style.ts';

/** Updates the manifest's copy of only those files whose rendering this run changed. */
function updatedManifest(
  { manifest, build }: AdoptionState,
  answers: Answers,
  after: Rendering,
  before: Rendering | undefined,
): Manifest {
  const isNew = ({ path: file, contents }: Rendering['files'][number]): boolean =>
    before?.files.some((old) => old.path === file && old.contents === contents) !== true;
  const fresh = manifestOf(build, answers, after.files.filter(isNew));
  return { ...manifest, ...fresh, files: { ...manifest?.files, ...fresh.files } };
}

/** A manifest means that adoption is done, so it is written last, in case the run is killed. */
function withManifestLast({ root, files }: Creation): Creation {
  return { root, files: files.toSorted((a, b) => Number(a.path === MANIFEST_FILE) - Number(b.path === MANIFEST_FILE)) };
}

const NEW_PROJECT_FLAGS = ['name', 'scope', 'module', 'license', 'author'] as const;
const FIRST_RUN_FLAGS = ['lang', 'shape', 'pm', 'runtime'] as const;

/** These flags get a note and not an error, so that the command that created a project can be run again. */
function unusedFlagNotes(options: InitOptions, isSetUp: boolean): string[] {
  const flags = [...NEW_PROJECT_FLAGS, ...(isSetUp ? FIRST_RUN_FLAGS : [])];
  const given = flags.filter((flag) => options[flag] !== undefined).map((flag) => `--${flag}`);
  const where = isSetUp ? 'once checkride is set up' : 'in an existing repository';
  return given.length === 0 ? [] : [`Not used ${where}: ${given.join(', ')}.`];
}

/** Plans what an existing project lacks. It runs no tool and writes nothing. */
export async function planAdoption(directory: string, options: InitOptions, io: Io): Promise<InitPlan> {
  const draft = new Draft(directory);
  const { root } = draft;
  const files = await listFiles({ cwd: root, env: io.env, signal: io.signal });
  const repository = { root, files, env: io.env, packageManager: await detectPackageManager(root) };
  const manifest = readManifest(root);
  const start = manifest ? laterStart(manifest, root) : await firstStart(draft, repository, options);
  const { tarball } = start.build;

  const asked = commonAnswers(options, root);
  const isAdopted = start.answers.shape === ADOPTED;
  const getsWorkflow = isAdopted && options.ci === true && !start.answers.ci;
  const answers: Answers = {
    ...start.answers,
    ...(await planAdditions(draft, asked.add, options, start, repository)),
    ci: start.answers.ci || options.ci === true,
    installs: getsWorkflow ? await installsOf(repository, start.answers.pm) : start.answers.installs,
    hooks: asked.hooks ?? start.answers.hooks,
    harnesses: asked.harnesses ?? start.answers.harnesses,
  };
  const before = manifest && (await renderProject({ ...start.answers, tarball }));
  const after = await renderProject({ ...answers, tarball });
  placeFiles(draft, after.files, before?.files ?? [], homeTarget(start.config, answers));

  // A later run adds no hook that it is not asked for, since the user may have removed it.
  const hooks = manifest && !asked.hooks && !asked.harnesses ? [] : answers.hooks;
  const { pm: packageManager, harnesses } = answers;
  reserveStanza(draft);
  addAgentFiles(draft, {
    packageManager,
    notes: after.parts.agents.length === before?.parts.agents.length ? undefined : after.parts.agents,
    hooks,
    harnesses,
    holdGate: options.baseline,
    force: options.force,
  });
  const updated = withKept(draft, updatedManifest(start, answers, after, before), manifest);
  if (JSON.stringify(updated) !== JSON.stringify(manifest)) addManifest(draft, updated);
  if (isAdopted) passSpellingChecks(draft, repository, !manifest);
  applyProjectStyle(draft);

  const finish = async (): Promise<number> => (await import('./finish.ts')).finishWithBaseline(root, answers, io);
  const steps = nextSteps(draft, answers, options.install === true);
  return {
    mode: 'existing',
    creation: withManifestLast(draft.toCreation()),
    notes: [...start.notes, ...unusedFlagNotes(options, manifest !== undefined)],
    ...steps,
    finish: options.baseline ? finish : undefined,
  };
}
