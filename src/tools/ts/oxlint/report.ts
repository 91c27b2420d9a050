import * as z from 'zod/mini';

import { flagValue, hasFlag } from '../../../lib/process/arguments.ts';
import type { Finding } from '../../../model/finding.ts';
import type { ParseInput, ToolReport } from '../../adapter.ts';
import { isTurnedOn, settingAt, type ToolSettings } from '../../shared/config-settings.ts';
import { parseJson, withoutNumbers } from '../../shared/parsing.ts';
import { ruleTraits } from '../shared/lint-rules.ts';

const SIZE_RULES = /max-|complexity/;

const Report = z.object({
  number_of_files: z.number(),
  diagnostics: z.array(
    z.object({
      message: z.string(),
      help: z.optional(z.string()),
      code: z.optional(z.string()),
      severity: z.enum(['error', 'warning', 'advice']),
      filename: z.optional(z.string()),
      labels: z.optional(z.array(z.object({ span: z.object({ line: z.number(), column: z.number() }) }))),
    }),
  ),
});

/**
 * How many warnings are allowed. With an error present the exit code does not tell, and a baseline may mask that error.
 */
function allowedWarnings(args: readonly string[], config: ToolSettings | undefined): number {
  if (hasFlag(args, '--deny-warnings') || isTurnedOn(config, 'options', 'denyWarnings')) return 0;
  const limit = flagValue(args, '--max-warnings');
  if (limit !== undefined) return Number(limit);
  const configured = settingAt(config, 'options', 'maxWarnings');
  return typeof configured === 'number' ? configured : Infinity;
}

function whyIncomplete(
  { diagnostics, number_of_files: files }: z.infer<typeof Report>,
  args: readonly string[],
): string | undefined {
  if (files === 0 && !hasFlag(args, '--no-error-on-unmatched-pattern')) return 'oxlint checked no file';
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  // The parser gives an error of TypeScript's syntax a code such as `TS(1016)`.
  const hasSyntaxError = errors.some(({ code, message }) =>
    code === undefined ? !/^Unused \w+-(dis|en)able/.test(message) : code.startsWith('TS('),
  );
  if (hasSyntaxError) return 'oxlint could not parse a file, so no rule ran on it';
  const tsconfig = errors.find(({ code }) => code === 'typescript(tsconfig-error)');
  return (
    tsconfig &&
    `oxlint rejected ${tsconfig.filename || 'a tsconfig'}, so nothing that needs types ran there. ${tsconfig.help ?? tsconfig.message}`
  );
}

export function parseOxlintReport(
  { text, args, exitCode }: ParseInput,
  config: () => ToolSettings | undefined,
): ToolReport {
  if (text.startsWith('No files found')) throw new Error('it found no file to lint');
  const report = parseJson(text, Report);
  const { diagnostics } = report;
  const failedOnWarnings = exitCode === 1 && diagnostics.every(({ severity }) => severity !== 'error');
  const warnings = diagnostics.filter(({ severity }) => severity === 'warning').length;
  const warningsGate = failedOnWarnings || (warnings > 0 && warnings > allowedWarnings(args, config()));
  const findings = diagnostics.map(({ message, help = '', code, severity, filename, labels }): Finding => {
    const span = labels?.[0]?.span;
    return {
      file: filename || null,
      line: span?.line ?? null,
      column: span?.column,
      rule: code ?? 'oxlint',
      message,
      gates: severity === 'error' || warningsGate,
      stableMessage: SIZE_RULES.test(code ?? '') ? withoutNumbers(message) : undefined,
      ...ruleTraits(code ?? '', `${message} ${help}`),
    };
  });
  return { findings, incomplete: whyIncomplete(report, args) };
}
