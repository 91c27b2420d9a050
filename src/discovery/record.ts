import path from 'node:path';

import * as z from 'zod';

import { validate } from '../config/validate.ts';
import { readJsonc } from '../lib/formats/json.ts';
import { COMMANDS_FILE, SKIP_SPELLING } from '../model/names.ts';
import type { DetectedSetup } from './detect-setup.ts';
import type { FoundCheck } from './found-check.ts';

const AdoptionRecord = z.object({
  $comment: z.string().optional(),
  schema_version: z.literal(1),
  commands: z.array(z.string()),
  checks: z.record(z.string(), z.unknown()),
});

/** What `init` has seen and offered. A later run tells from it what is new, and what the user has changed or removed. */
export type AdoptionRecord = z.infer<typeof AdoptionRecord>;

/** A check's key in the record. It outlasts the renaming of a target. */
export function recordKeyOf({ target, name }: Pick<FoundCheck, 'target' | 'name'>): string {
  return target ? `${target.pack} ${target.root} ${name}` : name;
}

export function readRecord(root: string): AdoptionRecord | undefined {
  const file = path.join(root, COMMANDS_FILE);
  const value = readJsonc(file);
  return value === undefined ? undefined : validate(AdoptionRecord, value, file);
}

/** `written` are the checks that this run puts in the config. A command that is gone is forgotten. */
export function recordOf(
  { commands }: DetectedSetup,
  written: readonly FoundCheck[],
  earlier?: AdoptionRecord,
): AdoptionRecord {
  const checks = Object.fromEntries(written.map((check) => [recordKeyOf(check), check.entry]));
  return {
    $comment: SKIP_SPELLING,
    schema_version: 1,
    commands: [...commands.keys()].toSorted(),
    checks: { ...earlier?.checks, ...checks },
  };
}
