import path from 'node:path';

import { DISK } from '../lib/fs/file-source.ts';
import { UserError } from '../model/errors.ts';
import type { Io } from '../model/io.ts';
import type { Plan, PlannedCheck } from '../model/plan.ts';
import { listFiles } from '../project/list-files.ts';
import type { RunPaths } from '../project/run-paths.ts';
import { detectPackageManager } from '../toolchain/package-manager.ts';
import type { PinContext } from '../toolchain/pin.ts';
import { planCheck } from './check.ts';
import { withSafeReads } from './needs.ts';
import { compareOrder } from './order.ts';
import { type ChosenCheck, isConfigured, outlinePlan } from './outline.ts';
import { unreadProjects } from './unread.ts';

function memoizedLookUps(): PinContext['once'] {
  const answers = new Map<string, Promise<unknown>>();
  return <T>(key: string, lookUp: () => Promise<T>): Promise<T> => {
    if (!answers.has(key)) answers.set(key, lookUp());
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- a key always stands for one look-up
    return answers.get(key) as Promise<T>;
  };
}

function assertDistinct(checks: readonly PlannedCheck[], configFile: string): void {
  const seen = new Set<string>();
  for (const { name } of checks) {
    if (seen.has(name)) throw new UserError(`${configFile}: two checks are named "${name}". Rename the custom one.`);
    seen.add(name);
  }
}

function isListed({ choice, scope }: ChosenCheck, plan: Pick<Plan, 'targets' | 'unread'>): boolean {
  return choice.kind !== 'adapter' || isConfigured(choice) || (choice.adapter.isNeeded?.(scope, plan) ?? true);
}

/** Whether the check starts a test runner itself, though its package's `test` script may do more than that. */
function mayHaveDrifted({ key, choice, scope }: ChosenCheck): boolean {
  const { test, pretest = '', posttest = '' } = scope.packageJson?.scripts ?? {};
  if (key !== 'test' || choice.kind !== 'adapter' || choice.pack !== 'ts' || choice.adapter.scriptDirectories)
    return false;
  const isOnlyRunner = test?.startsWith(choice.adapter.name) && !/[&;|\n]/.test(test) && pretest + posttest === '';
  return test !== undefined && !isOnlyRunner && !choice.entry.onRequest;
}

/** Plans every check of the work tree, and finds the program for each. It runs no check and writes nothing. */
export async function buildPlan(
  paths: RunPaths,
  io: Pick<Io, 'env' | 'signal'>,
  knownFiles?: readonly string[],
): Promise<Plan> {
  const { root, configFile, pinsFile, staticOnly } = paths;
  const { env, signal } = io;
  const files = knownFiles ?? (await listFiles({ cwd: root, env, signal }));
  const { project, config, configFiles, checks: chosen } = await outlinePlan({ paths, source: DISK, files, env });
  const shared = {
    root,
    env,
    signal,
    requirePins: config.requirePins ?? false,
    pinsFile,
    staticOnly,
    once: memoizedLookUps(),
  };
  const planned = await Promise.all(
    chosen.map(async (check) => {
      const cwd = path.join(root, check.directory);
      const ownManager = cwd === check.scope.cwd ? undefined : await detectPackageManager(cwd);
      const packageManager = ownManager ?? check.scope.packageManager;
      return planCheck({ ...check, pins: { ...shared, cwd, packageManager }, timeout: config.timeout });
    }),
  );
  assertDistinct(planned, configFile);
  const { targets } = project;
  const unclaimedIgnore = config.unclaimed?.ignore ?? [];
  // This comes before --static-only skips checks, which is no fault of the project's.
  const unread = unreadProjects({ root, targets, files, ignore: unclaimedIgnore }, planned);
  const unlisted = new Set(chosen.filter((check) => !isListed(check, { targets, unread })).map(({ name }) => name));
  const checks = planned
    .filter(({ name }) => !unlisted.has(name))
    // The verdict then depends on the plan, which no key of the cache holds.
    .map((check) => (check.slot === 'unclaimed' && unread.length > 0 ? { ...check, reads: undefined } : check));
  const suspects = chosen.filter(mayHaveDrifted);
  const drift =
    suspects.length > 0 ? (await import('./script-drift.ts')).describeScriptDrift(suspects, chosen, root, files) : [];
  const allowed = staticOnly ? (await import('../review/static-only.ts')).keepStatic(checks, paths) : checks;
  return {
    ...project,
    checks: withSafeReads(allowed).toSorted(compareOrder),
    changedBase: config.changedBase,
    cacheIgnore: config.cacheIgnore ?? [],
    unclaimedIgnore,
    unread,
    drift,
    gate: config.gate ?? {},
    configFiles,
  };
}
