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
import { argsOf } from '../../plan/choose.ts';
import { type ChosenCheck, isConfigured, isOnRequest, outlinePlan } from '../../plan/outline.ts';
import { UnreadableTree } from '../../project/git-tree.ts';
import { type PackageScript, stepsOf, stepsOfCommand } from '../../project/scripts/steps.ts';
import { filesOfTarget } from '../../project/target-files.ts';
import { packageAt, readWorkspace } from '../../project/workspace.ts';
import type { Adapter, Scope } from '../../tools/adapter.ts';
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
  /** The package scripts that it runs, and those that they call. */
  readonly scripts: readonly PackageScript[];
}

/** The parts of one version's plan that `guard` compares. */
export interface ComparablePlan {
  readonly config: Config;
  /** The configs that it extends from outside the project, such as packages. */
  readonly presets: readonly string[];
  readonly targets: readonly Target[];
  readonly checks: readonly ActiveCheck[];
}

function scriptsRunBy(adapter: Adapter | undefined, entry: ActiveCheck['entry'], scope: Scope): PackageScript[] {
  const { command } = entry;
  if (command === undefined && !adapter?.scriptDirectories) return [];
  const args = adapter ? argsOf(adapter, entry, scope) : (entry.args ?? []);
  const directories = adapter?.scriptDirectories?.({ ...scope, args });
  const workspace = readWorkspace(scope.cwd, scope.files, scope.source);
  const packages = directories?.flatMap((directory) => packageAt(workspace, directory) ?? []) ?? [];
  const [scriptName = ''] = args;
  const steps =
    command === undefined
      ? packages.flatMap((owner) => stepsOf(workspace, owner, scriptName))
      : stepsOfCommand(workspace, [command, ...args]);
  return [...new Set(steps.flatMap((step) => step.scripts))];
}

/** The scope of a check with a `cwd` has the files under that directory. `files` are the whole project's. */
function scopeWhereItRuns({ scope, directory }: ChosenCheck, files: readonly string[]): Scope {
  const cwd = path.join(scope.root, directory);
  if (cwd === scope.cwd) return scope;
  return { ...scope, cwd, files: filesOfTarget({ name: '', pack: 'ts', root: directory }, [], files) };
}

function activeCheckOf(check: ChosenCheck, isNeeded: boolean, files: readonly string[]): ActiveCheck[] {
  const { name, key, language, scope, choice, directory, needs } = check;
  if (choice.kind === 'empty' || (!isConfigured(choice) && isOnRequest(check) && !isNeeded)) return [];
  const { adapter, detectedBy } = choice.kind === 'adapter' ? choice : {};
  const root = relativePath(scope.root, scope.cwd);
  const pack = isSlot(key) && !isRepoSlot(key) ? language : 'repo';
  const source = detectedBy === undefined ? CONFIG_FILE : path.posix.join(root, detectedBy);
  const { entry } = choice;
  const scripts = scriptsRunBy(adapter, entry, scopeWhereItRuns(check, files));
  return [{ name, key, root, directory, needs, pack, adapter, entry, source, scripts }];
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
    const { config, bases, project, checks } = await outlinePlan({
      paths,
      // A broken manifest in the later version stays an error, since the user can still mend it.
      source: version === delta.before ? withBrokenManifestsEmpty(listed) : listed,
      files,
      env: {},
      isForComparison: true,
    });
    const presets = bases.filter(({ file }) => file === undefined || !isListed(path.relative(root, file)));
    const needed = needsAmong(checks)(checks);
    return {
      config,
      presets: presets.map(({ specifier }) => specifier),
      targets: project.targets,
      checks: checks.flatMap((check) => activeCheckOf(check, needed.has(check), files)),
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
