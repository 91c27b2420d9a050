import path from 'node:path';

import { digestOfData } from '../lib/digest.ts';
import { loggingReads } from '../lib/fs/files.ts';
import type { Io } from '../model/io.ts';
import type { Plan, Reads } from '../model/plan.ts';
import type { RunPaths } from '../project/run-paths.ts';
import { lastingVariables, usersPath } from '../toolchain/environment.ts';
import { filesOfTool, installStampOf } from './fingerprint/non-file-inputs.ts';
import type { Snapshot } from './snapshot.ts';

/** Planning may read any file that git does not ignore, and ignored config files such as `mise.local.toml`. */
const PLAN_READS: Reads = {
  kind: 'analyser',
  ignored: ['**/.*', '**/*.{toml,lock}', '**/*config*', '*.{json,jsonc,yaml,yml}'],
};

/** Planning seldom reads source files, so a stored plan normally stays valid when one is edited. */
const SOURCES = ['**/!(.*|*config*).{ts,tsx,mts,cts,js,jsx,mjs,cjs,go,rs,py}'];

interface StoredPlan {
  readonly plan: Plan;
  /** The digest that includes source files, set only if planning did read one. */
  readonly digestWithSources: string | undefined;
  /** The stamps of the config files, tools and PATH directories that planning used, which the tree may not cover. */
  readonly stamps: readonly (readonly [file: string, stamp: string])[];
}

async function isStillValid({ plan, stamps, digestWithSources }: StoredPlan, snapshot: Snapshot): Promise<boolean> {
  return (
    stamps.every(([file, stamp]) => installStampOf(file) === stamp) &&
    plan.cacheIgnore.join('\0') === snapshot.tree.header.cacheIgnore.join('\0') &&
    (digestWithSources === undefined || digestWithSources === (await snapshot.digestFor(PLAN_READS)).digest)
  );
}

/** Returns the plan for this tree and environment. Reusing a stored plan avoids loading the planner and the tools. */
export async function planFor(
  snapshot: Snapshot,
  paths: RunPaths,
  io: Io,
  isUsable: (plan: Plan) => boolean,
  tries: number = 2,
): Promise<Plan> {
  const searchPath = usersPath(io.env, paths);
  const files = (await snapshot.digestFor({ ...PLAN_READS, never: SOURCES })).digest;
  const record = `plan-${digestOfData(files, paths.configFile, process.execPath, searchPath, lastingVariables(io.env))}`;
  const stored = snapshot.store.read<StoredPlan>(record)?.header;
  if (stored && isUsable(stored.plan) && (await isStillValid(stored, snapshot))) return stored.plan;

  const { digest } = await snapshot.digestFor(PLAN_READS);
  const [{ buildPlan }, { matcher }] = await Promise.all([import('../plan/build.ts'), import('../lib/fs/globs.ts')]);
  const { result: plan, read } = await loggingReads(() => buildPlan(paths, io, snapshot.tree.files()));
  // If a config was edited during planning, the plan must not be stored under the digest from before the edit.
  await snapshot.refresh(plan.cacheIgnore);
  if ((await snapshot.digestFor(PLAN_READS)).digest !== digest)
    return tries > 1 ? planFor(snapshot, paths, io, isUsable, tries - 1) : plan;
  const planInputs = new Set([
    paths.configFile,
    ...plan.configFiles,
    ...searchPath,
    // A shared config in a package, or the user's own, can decide what a check reads.
    ...read.filter((file) => !file.startsWith(`${paths.root}/`) || file.includes('/node_modules/')),
    ...plan.checks.flatMap(({ programs: tools }) => tools.flatMap(filesOfTool)),
  ]);
  const hasReadSource = read.map((file) => path.basename(file)).some(matcher(SOURCES));
  snapshot.store.write(record, {
    plan,
    digestWithSources: hasReadSource ? digest : undefined,
    stamps: [...planInputs].map((file) => [file, installStampOf(file)]),
  } satisfies StoredPlan);
  return plan;
}
