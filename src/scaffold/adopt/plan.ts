import { factsOf } from '../../../generators/blocks/ts/frameworks.ts';
import { type Rendering, renderProject } from '../../../generators/compose.ts';
import { ADOPTED, type Answers } from '../../../generators/model.ts';
import { addAgentFiles } from '../../agents/install/setup.ts';
import type { Creation } from '../../model/creation.ts';
import { UserError } from '../../model/errors.ts';
import type { Io } from '../../model/io.ts';
import { MANIFEST_FILE } from '../../model/names.ts';
import type { SlotName } from '../../model/slots.ts';
import { Draft } from '../../project/draft.ts';
import { listFiles } from '../../project/list-files.ts';
import { detectPackageManager } from '../../toolchain/package-manager.ts';
import { commonAnswers, RECOMMENDED } from '../answers.ts';
import { addManifest, type Manifest, manifestOf, readManifest, withUserFiles } from '../manifest.ts';
import type { InitOptions, InitPlan } from '../options.ts';
import { addRenderedFiles } from './add-files.ts';
import { planAdditions, rootTargetName } from './add-slots.ts';
import { environmentNotes, planEnvironment } from './environment.ts';
import { satisfyOwnHooks } from './hooks/own-hooks.ts';
import { ignoreLitter } from './litter.ts';
import { nextSteps } from './next-steps.ts';
import { allowInstallScript, nameInScript } from './pins.ts';
import { emptySlotNotes, emptySlots, starterIn } from './recommended.ts';
import { satisfySpellCheckers } from './spell-checkers.ts';
import { type AdoptionState, beginAdoption, resumeAdoption } from './state.ts';
import { applyProjectStyle, reserveStanza } from './style.ts';

/** Updates the manifest's copy of only those files whose rendering this run changed. */
function updatedManifest(
  { manifest, build }: AdoptionState,
  answers: Answers,
  after: Rendering,
  before: Rendering | undefined,
): Manifest {
  const isNew = ({ path: file, contents }: Rendering['files'][number]): boolean =>
    !before?.files.some((old) => old.path === file && old.contents === contents);
  const fresh = manifestOf(build, answers, after.files.filter(isNew));
  return { ...manifest, ...fresh, files: { ...manifest?.files, ...fresh.files } };
}

/** A manifest means that adoption is done, so it is written last, in case the run is killed. */
function withManifestLast({ root, files }: Creation): Creation {
  return { root, files: files.toSorted((a, b) => Number(a.path === MANIFEST_FILE) - Number(b.path === MANIFEST_FILE)) };
}

const NEW_PROJECT_FLAGS = ['name', 'scope', 'module', 'license', 'author', 'kind', 'starter'] as const;
const FIRST_RUN_FLAGS = ['lang', 'shape', 'pm', 'runtime'] as const;

/** These flags get a note and not an error, so that the command that created a project can be run again. */
function unusedFlagNotes(options: InitOptions, isSetUp: boolean): string[] {
  const flags = [...NEW_PROJECT_FLAGS, ...(isSetUp ? FIRST_RUN_FLAGS : [])];
  const unused = flags
    .filter((flag) => options[flag] !== undefined)
    .map((flag) => `--${options[flag] === false ? 'no-' : ''}${flag}`);
  const where = isSetUp ? 'once checkride is set up' : 'in an existing repository';
  return unused.length === 0 ? [] : [`Not used ${where}: ${unused.join(', ')}.`];
}

/** Plans what an existing project lacks. It runs no tool and writes nothing. */
export async function planAdoption(directory: string, options: InitOptions, io: Io): Promise<InitPlan> {
  const draft = new Draft(directory);
  const { root } = draft;
  const files = await listFiles({ cwd: root, env: io.env, signal: io.signal });
  const repository = { root, files, env: io.env, packageManager: await detectPackageManager(root) };
  const manifest = readManifest(root);
  const state = manifest
    ? await resumeAdoption(draft, repository, manifest, options)
    : await beginAdoption(draft, repository, options);
  const { tarball } = state.build;

  const asked = commonAnswers(options, root);
  const isAdopted = state.answers.shape === ADOPTED;
  // It would turn off the hooks that the repository has.
  if (isAdopted && asked.addOns?.includes('git-hook'))
    throw new UserError('--add git-hook is for a project that init created. Run "checkride hooks add pre-commit".');
  const environment = await planEnvironment(draft, state, repository, options);
  const empty = emptySlots(state);
  const fillsAll = options.add?.includes(RECOMMENDED) === true;
  if (fillsAll && state.setup.hasTargets)
    throw new UserError(`--add ${RECOMMENDED} is for a repository of one target. Name the slots.`);
  const slots = [...new Set([...asked.add, ...(fillsAll ? empty : [])])];
  // The configs of slots that were added before stay as they were rendered.
  const starter =
    state.answers.starter ??
    (fillsAll && isAdopted && state.answers.add.length === 0 ? starterIn(repository) : undefined);
  const addOns = [...new Set([...(state.answers.addOns ?? []), ...(asked.addOns ?? [])])];
  const known = { ...state.answers, starter, addOns: addOns.length > 0 ? addOns : undefined };
  const answers: Answers = {
    ...known,
    ...(await planAdditions(draft, slots, options, { ...state, answers: known }, repository)),
    ci: state.answers.ci || options.ci === true,
    ...environment.answers,
    hooks: asked.hooks ?? state.answers.hooks,
    harnesses: asked.harnesses ?? state.answers.harnesses,
  };
  const before = manifest && (await renderProject({ ...state.answers, tarball }));
  const after = await renderProject({ ...answers, tarball });
  addRenderedFiles(draft, after.files, before?.files ?? [], rootTargetName(state.config, answers));
  const isAdded = (slot: SlotName): boolean =>
    isAdopted && answers.add.includes(slot) && !state.answers.add.includes(slot);
  if (isAdded('struct')) allowInstallScript(draft, answers);
  if (isAdded('dead')) nameInScript(draft);
  await ignoreLitter(draft, environment.installs, options, { cwd: root, env: io.env, signal: io.signal });

  // A later run adds no hook that it is not asked for, since the user may have removed it.
  const hooks = manifest && !asked.hooks && !asked.harnesses ? [] : answers.hooks;
  const { pm: packageManager, harnesses } = answers;
  const hasNewAgentNotes = after.contributions.agents.length !== before?.contributions.agents.length;
  reserveStanza(draft);
  addAgentFiles(draft, {
    packageManager,
    notes: hasNewAgentNotes ? after.contributions.agents : undefined,
    hooks,
    harnesses,
    holdGate: options.baseline,
    force: options.force,
  });
  const updated = withUserFiles(draft, updatedManifest(state, answers, after, before), manifest);
  if (JSON.stringify(updated) !== JSON.stringify(manifest)) addManifest(draft, updated);
  const hookNotes = isAdopted ? satisfyOwnHooks(draft, repository) : [];
  if (isAdopted) satisfySpellCheckers(draft, repository, !manifest);
  applyProjectStyle(draft, isAdded('format') ? factsOf(starter)?.style : undefined);

  const finish = async (): Promise<number> => (await import('./baseline.ts')).finishWithBaseline(root, answers, io);
  const steps = nextSteps(draft, answers, options.install === true, environment.installs);
  return {
    mode: 'existing',
    commands: [...state.setup.commands.values()],
    unread: state.setup.unread,
    creation: withManifestLast(draft.toCreation()),
    notes: [
      ...state.notes,
      ...(manifest ? [] : emptySlotNotes(empty.filter((slot) => !slots.includes(slot)))),
      ...environmentNotes(draft, repository, answers, environment),
      ...hookNotes,
      ...unusedFlagNotes(options, manifest !== undefined),
    ],
    ...steps,
    finish: options.baseline ? finish : undefined,
  };
}
