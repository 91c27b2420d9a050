import path from 'node:path';

import { digestOfData } from '../lib/digest.ts';
import { loggingReads } from '../lib/fs/files.ts';
import type { Io } from '../model/io.ts';
import type { Plan, Reads } from '../model/plan.ts';
import type { RunPaths } from '../project/run-paths.ts';
import { lastingVariables, usersPath } from '../toolchain/environment.ts';
import { filesOfTool, installStampOf } from './fingerprint/non-file-inputs.ts';
import type { Snapshot } from './snapshot.ts';

/** Planning reads any file that git does not ignore, and configs that it does, such as `mise.local.toml`. */
const PLAN_READS: Reads = {
  kind: 'analyser',
  ignored: ['**/.*', '**/*.{toml,lock}', '**/*config*', '*.{json,jsonc,yaml,yml}'],
};

/** Planning seldom reads these, so a plan outlives an edit of one. */
const SOURCES = ['**/!(.*|*config*).{ts,tsx,mts,cts,js,jsx,mjs,cjs,go,rs,py}'];

interface StoredPlan {
  readonly plan: Plan;
  /** If it was made from a source after all: the digest that includes the sources. */
  readonly withSources: string | undefined;
  /** Of the files outside the tree that it was made from. */
  readonly stamps: readonly (readonly [file: string, stamp: string])[];
}

async function stillHolds({ plan, stamps, withSources }: StoredPlan, snapshot: Snapshot): Promise<boolean> {
  return (
    stamps.every(([file, stamp]) => installStampOf(file) === stamp) &&
    plan.cacheIgnore.join('\0') === snapshot.tree.header.cacheIgnore.join('\0') &&
    (withSources === undefined || withSources === (await snapshot.digestFor(PLAN_READS)).digest)
  );
}

/** The plan for this tree and environment. A stored one spares the validators, the adapters and the pin look-ups. */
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
  if (stored && isUsable(stored.plan) && (await stillHolds(stored, snapshot))) return stored.plan;

  const { digest } = await snapshot.digestFor(PLAN_READS);
  const [{ buildPlan }, { matcher }] = await Promise.all([import('../plan/build.ts'), import('../lib/fs/globs.ts')]);
  const { result: plan, read } = await loggingReads(() => buildPlan(paths, io, snapshot.tree.files()));
  // A config that was edited while it was being read must not be stored under what it held before.
  await snapshot.refresh(plan.cacheIgnore);
  if ((await snapshot.digestFor(PLAN_READS)).digest !== digest)
    return tries > 1 ? planFor(snapshot, paths, io, isUsable, tries - 1) : plan;
  const madeFrom = new Set([
    paths.configFile,
    ...plan.configFiles,
    ...searchPath,
    ...plan.checks.flatMap(({ programs: tools }) => tools.flatMap(filesOfTool)),
  ]);
  snapshot.store.write(record, {
    plan,
    withSources: read.map((file) => path.basename(file)).some(matcher(SOURCES)) ? digest : undefined,
    stamps: [...madeFrom].map((file) => [file, installStampOf(file)]),
  } satisfies StoredPlan);
  return plan;
}
