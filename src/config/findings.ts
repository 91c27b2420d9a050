import * as z from 'zod';

import { suggestion } from '../lib/suggest.ts';
import { messageOf } from '../model/errors.ts';
import { FINDINGS_FORMATS, PATTERN_FLAGS } from '../model/findings-format.ts';

const GROUPS = ['file', 'line', 'column', 'rule', 'severity', 'size', 'message'];
const MAX_PATTERN_LENGTH = 2000;

function problemWith(pattern: string): string | undefined {
  let groups: string[];
  try {
    // The empty alternative matches at once, and the match lists every group of the pattern.
    groups = Object.keys(new RegExp(`|${new RegExp(pattern, PATTERN_FLAGS).source}`).exec('')?.groups ?? {});
  } catch (error) {
    const cause = messageOf(error).split(': ').at(-1);
    return `${cause}. Write a JavaScript regular expression, with groups such as (?<file>…)`;
  }
  const unknown = groups.find((group) => !GROUPS.includes(group));
  if (unknown !== undefined)
    return `it has the unknown group "${unknown}".${suggestion(unknown, GROUPS)} The groups are ${GROUPS.join(', ')}`;
  return groups.includes('message') ? undefined : 'it needs the group (?<message>…)';
}

const pattern = z
  .string()
  .max(MAX_PATTERN_LENGTH, { abort: true })
  .superRefine((text, context) => {
    const problem = problemWith(text);
    if (problem !== undefined) context.addIssue(problem);
  });

export const FindingsOptions = z
  .strictObject({
    format: z.enum(FINDINGS_FORMATS).optional(),
    pattern: pattern.optional().describe(`A regular expression for one finding, with the groups ${GROUPS.join(', ')}.`),
    file: z.string().min(1).optional().describe('The report file, for a tool that cannot be given {report} in args.'),
    exitCodes: z
      .array(z.int().min(0).max(255))
      .min(1)
      .optional()
      .describe('Those that mean findings. The default is 1.'),
  })
  .refine((options) => (options.format === undefined) !== (options.pattern === undefined), {
    error: 'it needs either "format" or "pattern"',
  });

export const FindingsEntry = z.union([z.enum(FINDINGS_FORMATS), FindingsOptions]);
