import type { Io } from '../core/io.ts';
import type { Site } from '../plan/site.ts';
import { listFiles } from '../repo/list-files.ts';
import { environments } from '../toolchain/environment.ts';
import type { RunRequest, RunSettings } from './options.ts';
import type { Session } from './session.ts';

async function comparisonFor(
  site: Site,
  io: Io,
  settings: RunSettings,
  configured: string | undefined,
): Promise<Pick<Session, 'base' | 'changed'>> {
  const ref = settings.base ?? (io.env['CHECKRIDE_BASE'] || undefined);
  if (!settings.changed && ref === undefined) return { base: undefined, changed: undefined };
  const { changesSince, findBase } = await import('../repo/changes.ts');
  const context = { cwd: site.root, env: io.env, signal: io.signal };
  const base = await findBase(context, ref ?? configured);
  return {
    base,
    changed: settings.changed ? (await changesSince(context, base.sha)).map(({ file }) => file) : undefined,
  };
}

/** Reads the project and plans its checks. */
export async function openSession(
  site: Site,
  io: Io,
  request: RunRequest,
): Promise<{ session: Session; settings: RunSettings }> {
  const files = await listFiles({ cwd: site.root, env: io.env, signal: io.signal });
  const plan = await (await import('../plan/build.ts')).buildPlan(site, io, files);
  const settings = { ...request, ...request.refine?.(plan) };
  const session: Session = {
    io,
    site,
    plan,
    files: () => files,
    environmentOf: environments(io.env, site),
    useCache: settings.cache !== false && !site.isReviewer,
    ...(await comparisonFor(site, io, settings, plan.changedBase)),
  };
  return { session, settings };
}
