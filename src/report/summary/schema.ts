import * as z from 'zod';

import { FindingsOptions } from '../../config/findings.ts';
import { REASON_CODES } from '../../model/reasons.ts';
import { PACK_NAMES, SLOT_NAMES } from '../../model/slots.ts';
import type { Finding } from '../../model/finding.ts';
import type { Summary } from '../../model/summary.ts';

const tokens = z.array(z.string()).optional();
const flag = z.literal(true).optional();
const count = z.int().min(0);

const Check = z.object({
  name: z.string(),
  adapter: z.string().nullable(),
  description: z.string(),
  ok: z.boolean().describe('False only for a check that failed.'),
  exit_code: z.int().nullable().describe('-1 for a tool that timed out or did not start, null for a skipped check.'),
  duration_ms: z.number().min(0),
  output_file: z.string().nullable().describe('The main artifact, from the output directory.'),
  skipped: flag,
  reason: z.string().optional().describe('Why it was skipped, or a failure that its findings do not account for.'),
  reason_code: z
    .enum(REASON_CODES)
    .optional()
    .describe('Present for the reasons that a script may want to tell apart.'),
  install: z.string().optional().describe('With not-installed: the command that mends it.'),
  blocked_by: z.string().optional().describe('With need-failed: the check whose failure kept it from running.'),
  baselined: count.optional(),
  cached: flag,
  test_files: z.object({ ran: count, reused: count }).optional().describe('The artifact covers only those that ran.'),
  flaky: tokens.describe('The test files, or else the check, that have both failed and passed on the same inputs.'),
  origin: z.enum(['config', 'detected', 'built-in', 'custom', 'defaults']).optional(),
  detected_by: z.string().optional(),
  argv: tokens,
  findings_format: FindingsOptions.optional().describe('How the findings of a custom check are read.'),
  pin_source: z
    .enum(['js-lockfile', 'go-mod-tool', 'rust-toolchain', 'uv-lock', 'tf-version', 'mise', 'override', 'path'])
    .optional(),
  tool_version: z.string().optional(),
  target: z.string().optional(),
  slot: z.enum(SLOT_NAMES).optional(),
  pack: z.enum(PACK_NAMES).optional(),
  needs: tokens.describe('The full names of the checks that must pass first.'),
  cwd: z.string().optional(),
  shards: count.optional().describe('Only after merge: how many shards each ran a share of its files.'),
  root: z.string().optional().describe('Only after merge: where the project was when this check ran.'),
});

/** Reads a `summary.json`, and is the source of its JSON Schema. */
export const SummarySchema: z.ZodType<Summary> = z.object({
  schema_version: z.literal(1),
  timestamp: z.string(),
  ok: z.boolean(),
  checks_run: count.describe('The checks that ran or were answered from the cache. With 0, nothing was verified.'),
  total_duration_ms: z.number().min(0),
  run: z.object({
    partial: z.boolean().describe("Something narrowed the run, so its green is not the project's."),
    only: tokens,
    skip: tokens,
    include: tokens,
    all: flag,
    changed: flag,
    staged: flag,
    static_only: flag,
    discover: flag,
    shard: z.string().optional(),
  }),
  git: z
    .object({
      head: z.string().nullable(),
      dirty: z.boolean(),
      base: z.object({ ref: z.string(), sha: z.string() }).optional(),
    })
    .optional(),
  targets: z
    .array(z.object({ name: z.string(), pack: z.enum(PACK_NAMES).exclude(['repo']), root: z.string() }))
    .optional(),
  checks: z.array(Check),
});

/** Findings as a shard or a merge stores them. */
export const Findings: z.ZodType<Finding[]> = z.array(
  z.object({
    file: z.string().nullable(),
    line: z.number().nullable(),
    column: z.number().optional(),
    rule: z.string(),
    message: z.string(),
    gates: z.boolean(),
  }),
);
