import path from 'node:path';

import { type ConfigBase, loadConfig } from '../config/load.ts';
import { Config } from '../config/schema.ts';
import type { FileSource } from '../lib/fs/file-source.ts';
import { isInside, relativePath } from '../lib/fs/paths.ts';
import { UserError } from '../model/errors.ts';
import type { Env } from '../model/io.ts';
import { CONFIG_FILE } from '../model/names.ts';
import type { Plan } from '../model/plan.ts';
import { isSlot, type PackName, SLOTS } from '../model/slots.ts';
import type { RunPaths } from '../project/run-paths.ts';
import { detectPackageManager } from '../toolchain/package-manager.ts';
import type { Scope } from '../tools/adapter.ts';
import { type Choice, choose, pathInConfig } from './choose.ts';
import { languagesAt } from './detect.ts';
import { groupsOf } from './groups.ts';
import { withResolvedNeeds } from './resolve-needs.ts';
import { scopeOf } from './scope.ts';
import { declaredTargets, withPackageManagers } from './targets.ts';

const MISNAMED_CONFIG = /^\.?checkride\.config\.(json[c5]?|ya?ml|toml|[cm]?[jt]s)$/i;

/** Refuses a config under a wrong name, whose checks would otherwise be left out silently. */
function assertNoMisnamedConfig(files: readonly string[], configFile: string, source: FileSource): void {
  const misnamed = source.isFile(configFile) ? undefined : files.find((file) => MISNAMED_CONFIG.test(file));
  if (misnamed !== undefined)
    throw new UserError(`${misnamed} is not read. Rename it ${CONFIG_FILE}, and write it as JSON.`);
}

export interface OutlineRequest {
  readonly paths: Pick<RunPaths, 'root' | 'configFile'> & Partial<Pick<RunPaths, 'defaultsFile' | 'discover'>>;
  readonly source: FileSource;
  /** The files that git does not ignore, from the project root, sorted. */
  readonly files: readonly string[];
  readonly env: Env;
  /**
   * The outline is only compared with another, and never run. A missing preset, a missing target directory or an
   * unknown tool is then no error, so that the other checks can still be compared. No package manager is detected,
   * since a change of manager changes no check.
   */
  readonly isForComparison?: boolean;
}

/** One check of an outline. */
export interface ChosenCheck {
  /** The full name, with its target, as in `web:lint`. */
  readonly name: string;
  /** The name without its target. */
  readonly key: string;
  readonly target: string | undefined;
  /** The language of its target, or of the root. */
  readonly language: PackName;
  readonly scope: Scope;
  readonly choice: Choice;
  /** Where it runs, from the project root. That is its target's root, unless a custom check has a `cwd`. */
  readonly directory: string;
  /** The full names of the checks that must pass first. */
  readonly needs: readonly string[];
}

/** A `cwd` that cannot be used is an error in `configFile`, if that is given. */
function directoryOf(check: Omit<ChosenCheck, 'directory' | 'needs'>, configFile: string | undefined): string {
  const { root, cwd, source } = check.scope;
  const entry = check.choice.kind === 'custom' ? check.choice.entry : undefined;
  if (entry?.cwd === undefined) return relativePath(root, cwd);
  const directory = source.realPath(path.resolve(cwd, entry.cwd));
  // A need may create the directory, and `detect` may skip the check where there is none.
  const mayBeAbsent = Boolean(entry.needs?.length) || entry.detect !== undefined;
  const isAccepted = source.isDirectory(directory) || (mayBeAbsent && !source.has(directory));
  if (configFile === undefined || (isAccepted && isInside(root, directory))) return relativePath(root, directory);
  throw new UserError(
    `${configFile}: "${pathInConfig(check, check.key)}.cwd" is "${entry.cwd}", which is not a directory in the project. Fix it.`,
  );
}

/** The part of a plan that does not depend on the machine: which tool fills each check, and with what options. */
export interface PlanOutline {
  readonly project: Pick<Plan, 'root' | 'targets' | 'packageManager'>;
  readonly config: Config;
  /** The configs that were read; absolute. */
  readonly configFiles: readonly string[];
  readonly bases: readonly ConfigBase[];
  readonly checks: readonly ChosenCheck[];
}

/** Reads the config and detects the tools, in the work tree or in a git tree. It starts no process. */
export async function outlinePlan({
  paths,
  source,
  files,
  env,
  isForComparison,
}: OutlineRequest): Promise<PlanOutline> {
  const { root, configFile, defaultsFile } = paths;
  const loaded = loadConfig(configFile, { source, allowsMissingBases: isForComparison });
  const defaults = defaultsFile === undefined ? undefined : loadConfig(defaultsFile);
  if (!isForComparison) assertNoMisnamedConfig(files, configFile, source);
  const config = paths.discover
    ? (await import('../review/discover.ts')).withDiscoveredTargets(loaded.config, files)
    : loaded.config;
  const targets = declaredTargets(config, root, configFile, { source, allowsMissingRoots: isForComparison });
  const project = isForComparison
    ? { root, targets }
    : { root, targets: await withPackageManagers(targets, root), packageManager: await detectPackageManager(root) };

  const groups = groupsOf(config, defaults?.config ?? {}, targets, languagesAt({ cwd: root, files, source }));
  const fileInErrors = isForComparison ? undefined : configFile;
  const chosen = groups.flatMap((group) => {
    const { target } = group;
    const scope = scopeOf(project, target, files, env, source);
    const otherNames = Object.keys({ ...group.checks, ...group.defaults }).filter((name) => !isSlot(name));
    return [...group.slots, ...otherNames].map((key) => ({
      name: target === undefined ? key : `${target}:${key}`,
      key,
      target,
      language: group.packs[0] ?? 'repo',
      scope,
      choice: choose(group, key, scope, fileInErrors),
    }));
  });
  const placed = chosen.map((check) => ({ ...check, directory: directoryOf(check, fileInErrors) }));
  const checks = withResolvedNeeds(placed, fileInErrors);
  return { project, config, configFiles: [...loaded.files, ...(defaults?.files ?? [])], bases: loaded.bases, checks };
}

/** Whether a config names the check. Otherwise detection chose it, or it is built in. */
export function isConfigured(choice: Choice): boolean {
  return choice.kind !== 'empty' && choice.origin !== 'detected' && choice.origin !== 'built-in';
}

/** Whether the check stays out of a run until a flag asks for it. */
export function isOnRequest({ key, choice }: Pick<ChosenCheck, 'key' | 'choice'>): boolean {
  if (choice.kind !== 'empty' && isConfigured(choice)) return choice.entry.onRequest === true;
  const isOptInTool = choice.kind === 'adapter' ? choice.adapter.optIn : choice.kind === 'empty' && choice.optIn;
  return Boolean(isOptInTool || (isSlot(key) && SLOTS[key].optIn));
}
