import path from 'node:path';

import * as z from 'zod';

import { readText } from '../../lib/fs/files.ts';
import { runGit } from '../../lib/git/git.ts';
import { compareText, jsonText } from '../../lib/text.ts';
import { parsedJson, valueAt } from '../../lib/unknown.ts';
import { UserError } from '../../model/errors.ts';
import { Draft } from '../../project/draft.ts';
import { writeCreation } from '../../project/writer.ts';
import { LAST_RUN_FILE } from '../paths.ts';
import type { Project } from '../project.ts';
import { GroundsSchema } from '../scope/grounds.ts';
import type { PassInputs } from './passes.ts';

const SCHEMA_VERSION = 1;

const Entry = z.object({
  /** `unchanged` is a rule that the run had no cause to judge. */
  status: z.enum(['pass', 'warn', 'unchanged']),
  fingerprint: z.string(),
  model: z.string().optional(),
  base: z
    .string()
    .regex(/^[\da-f]+$/)
    .optional(),
  grounds: GroundsSchema.optional(),
});

const LastRunFile = z.object({ schemaVersion: z.literal(SCHEMA_VERSION), rules: z.record(z.string(), Entry) });

export type LastRunEntry = z.infer<typeof Entry>;

/** The contents of the last-run file, which users commit so that CI can reuse or verify a local run. */
export interface LastLint {
  /** The entries, keyed by rule id. */
  readonly entries: ReadonlyMap<string, LastRunEntry>;
  /** Why there are no entries, when the file is missing or damaged. */
  readonly problem?: string;
}

export function readLastLint(root: string): LastLint {
  const text = readText(path.join(root, LAST_RUN_FILE));
  if (text === undefined) return { entries: new Map(), problem: `${LAST_RUN_FILE} does not exist` };
  const value = parsedJson(text);
  if (Number(valueAt(value, 'schemaVersion')) > SCHEMA_VERSION) {
    throw new UserError(`${LAST_RUN_FILE} was written by a newer prosecheck. Upgrade, or delete the file.`);
  }
  const { data } = LastRunFile.safeParse(value);
  if (data) return { entries: new Map(Object.entries(data.rules)) };
  const cause = /^<{7} /m.test(text) ? 'holds merge-conflict markers' : 'is damaged';
  return { entries: new Map(), problem: `${LAST_RUN_FILE} ${cause}` };
}

export function writeLastLint(root: string, entries: LastLint['entries']): void {
  const rules = Object.fromEntries([...entries].toSorted(([left], [right]) => compareText(left, right)));
  const draft = new Draft(root);
  draft.write(LAST_RUN_FILE, jsonText({ schemaVersion: SCHEMA_VERSION, rules }));
  writeCreation(draft.toCreation());
}

/** A pass from an older base covers a newer one too, since it judged those changes and more. */
export async function isReusablePass(
  project: Project,
  entry: LastRunEntry | undefined,
  inputs: PassInputs,
): Promise<boolean> {
  if (entry?.status !== 'pass' || entry.fingerprint !== inputs.fingerprint || entry.model !== inputs.model)
    return false;
  if (entry.base === undefined) return false;
  if (entry.base === inputs.base) return true;
  return (await runGit(project.git, ['merge-base', '--is-ancestor', entry.base, inputs.base])).exitCode === 0;
}
