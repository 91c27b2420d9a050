import path from 'node:path';

import { Config, type CustomEntry, type SlotEntry } from '../../config/schema.ts';
import { parseJsonc } from '../../lib/formats/json.ts';
import type { FileSource } from '../../lib/fs/file-source.ts';
import { relativePath } from '../../lib/fs/paths.ts';
import { UserError } from '../../model/errors.ts';
import { CONFIG_FILE } from '../../model/names.ts';
import { needsAmong } from '../../model/needs.ts';
import type { Target } from '../../model/plan.ts';
import { isSlot, type PackName } from '../../model/slots.ts';
import { type ChosenCheck, isConfigured, isOnRequest, outlinePlan } from '../../plan/outline.ts';
import { UnreadableTree } from '../../project/git-tree.ts';
import type { Task, TaskSource } from '../../tasks/task.ts';
import type { Adapter } from '../../tools/adapter.ts';
import { isRepoSlot } from '../../tools/registry.ts';
import type { Delta } from '../delta.ts';
import type { ProjectVersion } from '../project-version.ts';
import { withoutIgnored } from './without-ignored.ts';

/** A check that the config or detection switches on. */
export interface ActiveCheck {
  readonly name: string;
  /** The name without its target: a slot's name or a custom check's. */
  readonly key: string;
  /** Its target's root, from the project root. */
  readonly root: string;
  /** Where it runs, from the project root. */
  readonly directory: string;
  /** The full names of the checks that must pass first. */
  readonly needs: readonly string[];
  /** The language that it is for. A custom check is for the whole repository. */
  readonly pack: PackName;
  readonly adapter: Adapter | undefined;
  readonly entry: SlotEntry & Partial<CustomEntry>;
  /** The file that switches it on. */
  readonly source: string;
  /** The scripts and targets that it runs, and those that they call. */
  readonly tasks: readonly Task[];
}

/** The parts of one version's plan that `guard` compares. */
export interface ComparablePlan {
  readonly config: Config;
  /** The configs that it extends from outside the project, such as packages. */
  readonly presets: readonly string[];
  readonly targets: readonly Target[];
  readonly checks: readonly ActiveCheck[];
}

/** Most projects have only tools for checks, and so load none of the code that follows tasks. */
async function taskFinder(
  checks: readonly ChosenCheck[],
  project: TaskSource,
): Promise<(check: ChosenCheck) => Task[]> {
  const runsTasks = ({ choice }: ChosenCheck): boolean =>
    choice.kind === 'custom' || (choice.kind === 'adapter' && choice.adapter.scriptDirectories !== undefined);
  if (
    !checks.some(
      (check) =>
        runsTasks(check) &&
        (isConfigured(check.choice) || !isOnRequest(check) || checks.some(({ needs }) => needs.length > 0)),
    )
  )
    return () => [];
  const [{ followCheck }, { TaskCatalogue }, { tasksIn }] = await Promise.all([
    import('../../plan/tasks-of-check.ts'),
    import('../../tasks/catalogue.ts'),
    import('../../tasks/step.ts'),
  ]);
  const catalogue = new TaskCatalogue(project);
  // A shell script is source code, which changes for many honest reasons.
  return (check) =>
    runsTasks(check)
      ? [...new Set(followCheck(check, catalogue).flatMap(tasksIn))].filter(({ kind }) => kind !== 'shell')
      : [];
}

function activeCheckOf(check: ChosenCheck, isNeeded: boolean, tasksOf: (check: ChosenCheck) => Task[]): ActiveCheck[] {
  const { name, key, language, scope, choice, directory, needs } = check;
  if (choice.kind === 'empty' || (!isConfigured(choice) && isOnRequest(check) && !isNeeded)) return [];
  const { adapter, detectedBy } = choice.kind === 'adapter' ? choice : {};
  const root = relativePath(scope.root, scope.cwd);
  const pack = isSlot(key) && !isRepoSlot(key) ? language : 'repo';
  const source = detectedBy === undefined ? CONFIG_FILE : path.posix.join(root, detectedBy);
  const { entry } = choice;
  return [{ name, key, root, directory, needs, pack, adapter, entry, source, tasks: tasksOf(check) }];
}

/** Reads a `package.json` whose syntax is broken as an empty one, so that the other checks can still be planned. */
function withBrokenManifestsEmpty(source: FileSource): FileSource {
  const readText: FileSource['readText'] = (file, limit) => {
    const text = source.readText(file, limit);
    if (text === undefined || path.basename(file) !== 'package.json') return text;
    try {
      parseJsonc(text, file);
      return text;
    } catch {
      return '{}';
    }
  };
  return { ...source, readText };
}

/** Plans one version of the project as a run would. `root` is the project root on disk. */
export function planOfVersion(version: ProjectVersion, delta: Delta, root: string): Promise<ComparablePlan> {
  const paths = { root, configFile: path.join(root, CONFIG_FILE) };
  const files = [...version.files];
  // A git tree does not list the files of its submodules, but the work tree does.
  const isListed = (name: string): boolean => version.files.has(name) || delta.after.files.has(name);
  return version.read(async (source) => {
    const listed = withoutIgnored(source, root, isListed);
    // A broken manifest in the later version stays an error, since the user can still mend it.
    const readable = version === delta.before ? withBrokenManifestsEmpty(listed) : listed;
    const { config, bases, project, checks } = await outlinePlan({
      paths,
      source: readable,
      files,
      env: {},
      isForComparison: true,
    });
    const presets = bases.filter(({ file }) => file === undefined || !isListed(path.relative(root, file)));
    const needed = needsAmong(checks)(checks);
    const tasksOf = await taskFinder(checks, { root, files, source: readable });
    return {
      config,
      presets: presets.map(({ specifier }) => specifier),
      targets: project.targets,
      checks: checks.flatMap((check) => activeCheckOf(check, needed.has(check), tasksOf)),
    };
  });
}

/** Returns `undefined` when the earlier version cannot be planned. It ran no check, so no change can weaken it. */
export async function planOfEarlierVersion(delta: Delta, root: string): Promise<ComparablePlan | undefined> {
  try {
    return await planOfVersion(delta.before, delta, root);
  } catch (error) {
    if (error instanceof UserError && !(error instanceof UnreadableTree)) return undefined;
    throw error;
  }
}
