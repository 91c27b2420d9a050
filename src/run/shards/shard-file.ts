import path from 'node:path';

import * as z from 'zod';

import { validate } from '../../config/validate.ts';
import { readJsonc } from '../../lib/formats/json.ts';
import { writeAtomic } from '../../lib/fs/files.ts';
import { valueAt } from '../../lib/unknown.ts';
import { VERSION } from '../../model/build.ts';
import { UserError } from '../../model/errors.ts';
import { MAX_ARTIFACT_BYTES, SHARD_FILE } from '../../report/artifacts.ts';
import { sarifResultsOf } from '../../report/sarif/results.ts';
import { Findings } from '../../report/summary/schema.ts';
import type { CompletedRun } from '../run.ts';

const SarifResults = z.array(
  z.object({
    ruleId: z.string(),
    level: z.enum(['error', 'warning', 'note']),
    message: z.string(),
    file: z.string(),
    line: z.number().nullable(),
    column: z.number().optional(),
    identity: z.string().optional(),
    baselined: z.boolean(),
  }),
);

/** What `merge` needs beyond a shard's summary, so that it needs neither the tools nor the sources. */
const ShardFile = z.object({
  version: z.string(),
  /** The timestamp of the summary that this file belongs to. */
  timestamp: z.string(),
  root: z.string(),
  checks: z.array(
    z.object({
      name: z.string(),
      artifacts: z.array(z.string()),
      extras: z.array(z.string()),
      share: z.unknown().optional(),
      excerpt: z.string().optional(),
      findings: Findings,
      baselined: Findings,
      sarif: SarifResults,
    }),
  ),
});

export type ShardFile = z.infer<typeof ShardFile>;

export function writeShardFile({ paths, summary, outcomes }: CompletedRun): void {
  const checks = outcomes.map((outcome) => {
    const { check, artifacts = [], extras = [], share, excerpt, findings, baselined = [] } = outcome;
    const sarif = sarifResultsOf(outcome, paths.root);
    return { name: check.name, artifacts, extras, share, excerpt, findings, baselined, sarif };
  });
  const file = { version: VERSION, timestamp: summary.timestamp, root: paths.root, checks };
  writeAtomic(path.join(paths.outDir, SHARD_FILE), `${JSON.stringify(file)}\n`);
}

export function readShardFile(directory: string, timestamp: string): ShardFile {
  const file = path.join(directory, SHARD_FILE);
  const value = readJsonc(file, MAX_ARTIFACT_BYTES);
  if (valueAt(value, 'timestamp') !== timestamp) {
    throw new UserError(`${file} is missing or is from another run. Copy the shard's whole output directory.`);
  }
  if (valueAt(value, 'version') !== VERSION) {
    throw new UserError(
      `${file} was written by another version of checkride. Use one version for the shards and the merge.`,
    );
  }
  return validate(ShardFile, value, file);
}
