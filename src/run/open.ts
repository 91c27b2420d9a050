import { planFor } from '../cache/plans.ts';
import { ResultCache } from '../cache/results.ts';
import { Snapshot } from '../cache/snapshot.ts';
import { UserError } from '../model/errors.ts';
import type { Io } from '../model/io.ts';
import type { Plan, PlannedCheck } from '../model/plan.ts';
import type { GitSummary } from '../model/summary.ts';
import { isCoveredBy } from '../plan/select.ts';
import type { RunPaths } from '../project/run-paths.ts';
import { environments, outsideGitHook } from '../toolchain/environment.ts';
import type { RunRequest, RunSettings } from './options.ts';
import type { Session, StagedRun } from './session.ts';

async function comparisonFor(
  paths: RunPaths,
  io: Io,
  settings: RunSettings,
  configured: string | undefined,
): Promise<Pick<Session, 'base' | 'changed'>> {
  const ref = settings.base ?? (io.env['CHECKRIDE_BASE'] || undefined);
  if (!settings.changed && ref === undefined) return { base: undefined, changed: undefined };
  const { filesChangedSince, findBase } = await import('../lib/git/changes.ts');
  const context = { cwd: paths.root, env: io.env, signal: io.signal };
  const base = await findBase(context, ref ?? configured);
  return {
    base,
    changed: settings.changed ? await filesChangedSince(context, base.sha) : undefined,
  };
}

async function openStaged(
  { root, isReviewer }: RunPaths,
  io: Io,
  { changed, shard }: RunSettings,
): Promise<StagedRun | undefined> {
  const other = changed ? '--changed' : shard === undefined ? isReviewer && "a reviewer's flags" : '--shard';
  if (other) throw new UserError(`--staged cannot be combined with ${other}. Leave one out.`);
  const state = await (await import('../project/index-state.ts')).readIndexState(root, io);
  return state.unstaged.length === 0 ? undefined : (await import('./staged.ts')).stagedRun(state, root);
}

/** Plans a reviewer's run, which trusts nothing that is stored. */
async function planWithoutCache(paths: RunPaths, io: Io): Promise<Pick<Session, 'plan' | 'files'>> {
  const { listFiles } = await import('../project/list-files.ts');
  const files = await listFiles({ cwd: paths.root, env: io.env, signal: io.signal });
  const { buildPlan } = await import('../plan/build.ts');
  return { plan: await buildPlan(paths, io, files), files: () => files };
}

async function planWithCache(
  snapshot: Snapshot,
  paths: RunPaths,
  io: Io,
  request: RunRequest,
): Promise<Pick<Session, 'plan' | 'files'>> {
  // A stored plan with a missing program is not reused, since the program may have been installed since.
  const isUsable = (plan: Plan): boolean => {
    const { only = [], include = [], all } = { ...request, ...request.refine?.(plan) };
    const mayRun = (check: PlannedCheck): boolean =>
      !check.onRequest ||
      all ||
      isCoveredBy(check, [...only, ...include]) ||
      plan.checks.some((other) => other.needs?.includes(check.name) && mayRun(other));
    return request.cache !== false && !plan.checks.some((check) => check.missing && mayRun(check));
  };
  return { plan: await planFor(snapshot, paths, io, isUsable), files: () => snapshot.tree.files() };
}

/** Reads the project and plans its checks. A `readOnly` session stores nothing. */
export async function openSession(
  paths: RunPaths,
  io: Io,
  request: RunRequest,
  readOnly: boolean = false,
): Promise<{ session: Session; settings: RunSettings }> {
  const snapshot = paths.isReviewer ? undefined : (request.snapshot ?? (await Snapshot.take(paths, io, readOnly)));
  const planNow = (): Promise<Pick<Session, 'plan' | 'files'>> =>
    snapshot ? planWithCache(snapshot, paths, io, request) : planWithoutCache(paths, io);
  let latest = await planNow();
  const { plan } = latest;
  const settings = { ...request, ...request.refine?.(plan) };
  const environmentOf = environments(settings.staged ? outsideGitHook(io.env) : io.env, paths);
  const session: Session = {
    io,
    paths,
    plan,
    planAgain: async () => (latest = await planNow()).plan,
    files: () => latest.files(),
    environmentOf,
    staged: settings.staged ? await openStaged(paths, io, settings) : undefined,
    cache: snapshot && new ResultCache(snapshot, paths, environmentOf, { readOnly, turnStart: request.turnStart }),
    useCache: settings.cache !== false && snapshot !== undefined,
    ...(await comparisonFor(paths, io, settings, plan.changedBase)),
  };
  return { session, settings };
}

/**
 * Reads the commit and whether the work tree is dirty, for the summary. The answer is cached until the tree changes.
 */
export async function gitSummaryOf({ paths, io, cache, base }: Session): Promise<GitSummary | undefined> {
  const ask = async (): Promise<GitSummary | null> => {
    const { readGitState } = await import('../project/git-state.ts');
    return (await readGitState({ cwd: paths.root, env: io.env, signal: io.signal }, paths.isReviewer)) ?? null;
  };
  const state = await (cache ? cache.snapshot.memo('git', ask) : ask());
  return state ? { ...state, base } : undefined;
}
