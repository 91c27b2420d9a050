import * as z from 'zod';

import { PACK_NAMES, SLOT_NAMES } from '../model/slots.ts';
import { FindingsEntry } from './findings.ts';

const words = z.array(z.string());
const globs = z.array(z.string().min(1));
/** Here a leading `!` would match every other path. */
const plainGlobs = z.array(
  z
    .string()
    .min(1)
    .regex(/^(?!!)/, 'a glob here cannot start with "!"'),
);
const seconds = z.number().min(0).describe('Seconds before the check is killed and fails. 0 is no limit.');
const order = z
  .union([z.enum(['first', 'any', 'middle', 'single', 'last']), z.number()])
  .describe('When it runs: first, the main group (any, middle, 0), a numbered wave, single (alone) or last.');

const commonFields = {
  timeout: seconds.optional(),
  order: order.optional(),
  needs: words
    .optional()
    .describe('Checks that run first, and that must pass: "build", or "<target>:build" for one of another target.'),
  note: z.string().optional().describe('Free text, shown by doctor.'),
  cache: z.boolean().optional().describe('false always runs the check.'),
  inputs: globs.optional().describe('Your promise that the check reads only these files.'),
  onRequest: z.boolean().optional().describe('Keeps it out of a run until --only, --include or --all asks for it.'),
  env: z.record(z.string(), z.string()).optional().describe('Variables to set for the tool.'),
  fixArgs: words.optional().describe('The arguments for "checkride fix".'),
  changedArgs: words.optional().describe('Added to the arguments under --changed.'),
};

const SlotEntry = z.strictObject({
  use: z.string().min(1).optional().describe("The adapter. Without it, the detected one or else the slot's default."),
  slot: z.enum(SLOT_NAMES).optional().describe('For a check of another name: which of its slots the tool fills.'),
  args: words
    .optional()
    .describe("Replaces the adapter's default arguments. The flags for its report are always added."),
  ...commonFields,
});

const CustomEntry = z.strictObject({
  command: z.string().min(1).describe('The program. It is started without a shell.'),
  args: words.optional(),
  cwd: z.string().min(1).optional().describe("The directory that it runs in, from its target's root."),
  venv: z.boolean().optional().describe("Runs it in the project's Python environment, as if that were activated."),
  slot: z.enum(SLOT_NAMES).optional().describe('The slot whose name also stands for this check.'),
  detect: plainGlobs.optional().describe('Marker files. The check is skipped unless one exists.'),
  description: z.string().optional(),
  findings: FindingsEntry.optional().describe('How to read findings from its output, so that they can be baselined.'),
  skipExitCode: z
    .int()
    .min(1)
    .max(255)
    .optional()
    .describe('The exit code by which the command says it does not apply.'),
  ...commonFields,
});

/** Zod reports a union's only branch with no fatal issue, which would call a mistyped `command` an unknown key. */
const slotEntryOrFail = SlotEntry.check(({ issues }) => {
  for (const issue of issues) Object.assign(issue, { continue: false });
});

const Checks = z
  .record(z.string(), z.union([z.string().min(1), z.literal(false), CustomEntry, slotEntryOrFail]))
  .describe('By slot: an adapter, false, or options. By any other name: one more tool, or a custom check.');

const Target = z.strictObject({
  lang: z.enum(PACK_NAMES).exclude(['repo']),
  root: z.string().min(1).optional().describe('Its directory, from the project root. The default is the root itself.'),
  checks: Checks.optional(),
  include: plainGlobs.optional().describe('The files it covers, from its root. The default is all of them.'),
  exclude: plainGlobs.optional(),
  includeNested: z.boolean().optional().describe('Also covers the targets of its language that lie inside it.'),
});

export const Config = z.strictObject({
  $schema: z.string().optional(),
  $comment: z.string().optional(),
  extends: z.union([z.string(), words]).optional().describe('Files or installed packages to inherit, left to right.'),
  timeout: seconds.optional(),
  changedBase: z.string().min(1).optional().describe('The ref that --changed compares with.'),
  requirePins: z.boolean().optional().describe('Fails a check whose tool would come from PATH.'),
  cacheIgnore: plainGlobs.optional().describe('Git-ignored paths that no check reads, such as logs.'),
  gate: z
    .strictObject({ only: words.optional(), skip: words.optional(), changed: z.boolean().optional() })
    .optional()
    .describe("Narrows what an agent's stop hook runs."),
  packs: z
    .partialRecord(z.enum(PACK_NAMES), z.strictObject({ checks: Checks.optional() }))
    .optional()
    .describe('Checks for every target of a language.'),
  unclaimed: z.strictObject({ ignore: plainGlobs.optional() }).optional(),
  targets: z.record(z.string(), Target).optional().describe('The parts of a repository of several languages.'),
  checks: Checks.optional(),
});

export type Config = z.infer<typeof Config>;
export type Checks = z.infer<typeof Checks>;
export type CheckEntry = Checks[string];
export type SlotEntry = z.infer<typeof SlotEntry>;
export type CustomEntry = z.infer<typeof CustomEntry>;
