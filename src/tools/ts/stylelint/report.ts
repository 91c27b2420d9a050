import * as z from 'zod/mini';

import { flagValue, hasFlag } from '../../../lib/process/arguments.ts';
import type { Finding } from '../../../model/finding.ts';
import type { ParseInput, ToolReport } from '../../adapter.ts';
import { parseJson } from '../../shared/parsing.ts';

const Note = z.object({ text: z.string() });
const Placed = z.extend(Note, { line: z.nullish(z.number()), column: z.nullish(z.number()) });
const Warning = z.extend(Placed, { rule: z.nullish(z.string()), severity: z.enum(['error', 'warning']) });
const Known = z.object({
  source: z.string(),
  errored: z.optional(z.boolean()),
  ignored: z.optional(z.boolean()),
  warnings: z.array(Warning),
  parseErrors: z.array(Placed),
  invalidOptionWarnings: z.array(Note),
  deprecations: z.array(Note),
  /** Not stylelint's own: the adapter copies it from the config. */
  maxWarnings: z.optional(z.number()),
});
/** A mark that we do not know may mean, like `ignored`, that the file was not checked. */
const Result = z.catchall(Known, z.unknown().check(z.refine((value) => value !== true)));
type Result = z.infer<typeof Result>;

export const SYNTAX_RULE = 'CssSyntaxError';

export const readResults = (text: string): Result[] => parseJson(text, z.array(Result));

const hasError = ({ warnings }: Result): boolean => warnings.some(({ severity }) => severity === 'error');

function findingOf(
  file: string,
  rule: string,
  { text, line, column }: z.infer<typeof Placed>,
  gates: boolean,
): Finding {
  const message = text.replace(` (${rule})`, '');
  // Some messages point at another line, which an edit above it moves.
  const stableMessage = message.replaceAll(/\bline \d+/g, 'line N');
  return {
    file,
    line: line || null,
    ...(column ? { column } : {}),
    rule,
    message,
    gates,
    ...(stableMessage === message ? {} : { stableMessage }),
  };
}

/** What it says of the config, it repeats for every file. */
function aboutConfig(rule: string, notes: readonly z.infer<typeof Note>[], gates: boolean): Finding[] {
  return [...new Set(notes.map(({ text }) => text))].map((message) => ({
    file: null,
    line: null,
    rule,
    message,
    gates,
  }));
}

/** Errors count against the limit too. */
function isOverLimit(results: readonly Result[], args: readonly string[]): boolean {
  const limit = flagValue(args, '--max-warnings', '--mw') ?? results[0]?.maxWarnings ?? Infinity;
  return results.flatMap(({ warnings }) => warnings).length > Number(limit);
}

function hasTooManyWarnings(results: readonly Result[], { args, exitCode }: ParseInput): boolean {
  if (exitCode === 0) return false;
  if (!results.some((result) => result.errored || hasError(result))) return true;
  return isOverLimit(results, args);
}

/** With the JSON formatter, a file still fails when its errors are all suppressed. With the default one it passes. */
export function afterSuppressions(text: string, args: readonly string[]): { text: string; exitCode: number } {
  const results = readResults(text);
  for (const result of results)
    result.errored = hasError(result) || result.parseErrors.length + result.invalidOptionWarnings.length > 0;
  const fails = results.some(({ errored }) => errored) || isOverLimit(results, args);
  return { text: JSON.stringify(results), exitCode: fails ? 2 : 0 };
}

function whyIncomplete(results: readonly Result[], args: readonly string[]): string | undefined {
  const warnings = results.flatMap((result) => result.warnings);
  if (results.every(({ ignored }) => ignored))
    return hasFlag(args, '--allow-empty-input', '--aei') ? undefined : 'stylelint checked no file';
  if (results.some(({ source }) => source.startsWith('<input css'))) return 'stylelint was given no file';
  if (results.some(({ invalidOptionWarnings }) => invalidOptionWarnings.length > 0))
    return 'stylelint skipped a rule whose options are invalid';
  if (warnings.some(({ rule, text }) => text.startsWith(`Unknown rule ${rule}`)))
    return 'the config names a rule that stylelint does not know';
  if (warnings.some(({ rule }) => rule === SYNTAX_RULE) || results.some(({ parseErrors }) => parseErrors.length > 0))
    return 'stylelint could not parse a file, so not every rule ran on it';
  return results.some((result) => result.errored && !hasError(result))
    ? 'stylelint failed a file without listing an error'
    : undefined;
}

export function parseReport(input: ParseInput): ToolReport {
  const results = readResults(input.text);
  const warningsGate = hasTooManyWarnings(results, input);
  const inFiles = results.flatMap(({ source, warnings, parseErrors }) => [
    ...warnings.map((warning) =>
      findingOf(source, warning.rule ?? 'stylelint', warning, warning.severity === 'error' || warningsGate),
    ),
    ...parseErrors.map((error) => findingOf(source, 'parse-error', error, true)),
  ]);
  const invalid = results.flatMap(({ invalidOptionWarnings }) => invalidOptionWarnings);
  const deprecated = results.flatMap(({ deprecations }) => deprecations);
  return {
    findings: [
      ...inFiles,
      ...aboutConfig('invalid-option', invalid, true),
      ...aboutConfig('deprecation', deprecated, false),
    ],
    incomplete: whyIncomplete(results, input.args),
  };
}
