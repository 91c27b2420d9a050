import type { Io } from '../core/io.ts';
import type { Plan, Reads } from '../core/plan.ts';
import type { Site } from '../plan/site.ts';
import { lastingVariables, usersPath } from '../toolchain/environment.ts';
import { filesOfTool, installStampOf } from './facts.ts';
import type { Snapshot } from './snapshot.ts';
import { digestOfData } from '../core/digest.ts';

/** Planning reads any file that git does not ignore, and configs that it does, such as `mise.local.toml`. */
const PLAN_READS: Reads = {
  kind: 'analyser',
  ignored: ['**/.*', '**/*.{toml,lock}', '**/*config*', '*.{json,jsonc,yaml,yml}'],
};

interface StoredPlan {
  readonly plan: Plan;
  /** Of the files outside the tree that it was made from. */
  readonly stamps: readonly (readonly [file: string, stamp: string])[];
}

/** The plan for this tree and environment. A stored one spares the validators, the adapters and the pin look-ups. */
export async function planFor(
  snapshot: Snapshot,
  site: Site,
  io: Io,
  isUsable: (plan: Plan) => boolean,
  tries: number = 2,
): Promise<Plan> {
  const searchPath = usersPath(io.env, site);
  const { digest } = await snapshot.digestFor(PLAN_READS);
  const record = `plan-${digestOfData(digest, site.configFile, process.execPath, searchPath, lastingVariables(io.env))}`;
  const stored = snapshot.store.read<StoredPlan>(record)?.header;
  if (stored && isUsable(stored.plan) && stored.stamps.every(([file, stamp]) => installStampOf(file) === stamp)) {
    if (stored.plan.cacheIgnore.join('\0') === snapshot.tree.header.cacheIgnore.join('\0')) return stored.plan;
  }

  const plan = await (await import('../plan/build.ts')).buildPlan(site, io, snapshot.tree.files());
  // A config that was edited while it was being read must not be stored under what it held before.
  await snapshot.refresh(plan.cacheIgnore);
  if ((await snapshot.digestFor(PLAN_READS)).digest !== digest)
    return tries > 1 ? planFor(snapshot, site, io, isUsable, tries - 1) : plan;
  const sources = new Set([
    site.configFile,
    ...plan.configFiles,
    ...searchPath,
    ...plan.checks.flatMap(({ tools }) => tools.flatMap(filesOfTool)),
  ]);
  snapshot.store.write(record, {
    plan,
    stamps: [...sources].map((file) => [file, installStampOf(file)]),
  } satisfies StoredPlan);
  return plan;
}
