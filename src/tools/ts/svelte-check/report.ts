import path from 'node:path';

import * as z from 'zod/mini';

import { flagValue } from '../../../lib/process/arguments.ts';
import type { Finding } from '../../../model/finding.ts';
import type { ParseInput, ToolReport } from '../../adapter.ts';
import { parseJson, shortfall, wholeLines } from '../../shared/parsing.ts';
import { isSyntaxError } from '../shared/error-codes.ts';
import { unlessBuildIsMissing } from '../shared/missing-build.ts';
import { typeErrorIdentity } from '../shared/type-errors.ts';

const diagnosticShape = z.object({
  type: z.enum(['ERROR', 'WARNING']),
  filename: z.string(),
  start: z.object({ line: z.number(), character: z.number() }),
  message: z.string(),
  code: z.optional(z.union([z.string(), z.number()])),
  source: z.optional(z.string()),
});

type SvelteDiagnostic = z.infer<typeof diagnosticShape>;

const COMPLETED = /^COMPLETED (\d+) FILES (\d+) ERRORS (\d+) WARNINGS/;

const firstLineOf = ({ message }: SvelteDiagnostic): string => message.split('\n', 1)[0] ?? '';

/** Whether `--compiler-warnings` made an error of one of the compiler's warnings. */
function isRaisedWarning({ code }: SvelteDiagnostic, args: readonly string[]): boolean {
  return (flagValue(args, '--compiler-warnings') ?? '').split(',').some((each) => each.trim() === `${code}:error`);
}

/** Why an error shows that a file, or the whole project, was not fully checked. */
function whyUnchecked(diagnostic: SvelteDiagnostic, args: readonly string[]): string | undefined {
  const { type, filename, code, source } = diagnostic;
  if (type !== 'ERROR') return undefined;
  if (/(tsconfig|jsconfig)[^/]*\.json$/.test(filename)) return 'an error in the tsconfig stopped svelte-check';
  if (code === undefined) return `svelte-check could not load its config, or preprocess ${filename}`;
  if (source === 'svelte') return isRaisedWarning(diagnostic, args) ? undefined : `${filename} does not compile`;
  // A component that cannot be turned into TypeScript gets the code -1.
  const isUnparsed = typeof code === 'number' ? code < 0 || isSyntaxError(code) : /^s?css-.*expected$/.test(code);
  return isUnparsed ? `${filename} does not parse` : undefined;
}

function findingOf(diagnostic: SvelteDiagnostic, args: readonly string[]): Finding {
  const { type, filename, start, code, source } = diagnostic;
  const message = firstLineOf(diagnostic);
  return {
    file: path.join(flagValue(args, '--workspace') ?? '.', filename),
    line: start.line + 1,
    column: start.character + 1,
    message,
    gates: type === 'ERROR' || args.some((arg) => /^--fail-on-warnings(=true)?$/.test(arg)),
    ...(typeof code === 'number'
      ? { rule: `TS${code}`, ...typeErrorIdentity(message) }
      : { rule: code ?? source ?? 'svelte' }),
  };
}

export function parseReport({ text, args, cwd }: ParseInput): ToolReport {
  // A record starts with the time. The other lines are what a config or a preprocessor logged.
  const records = wholeLines(text).flatMap((line) => /^\d{13} (.*)$/s.exec(line)?.[1] ?? []);
  const failure = records.find((record) => record.startsWith('FAILURE '));
  if (failure !== undefined) return { findings: [], incomplete: `svelte-check failed: ${failure.slice(8)}` };
  const [, files, errors, warnings] = COMPLETED.exec(records.at(-1) ?? '') ?? [];
  if (files === undefined) throw new Error('it has no closing line');
  const diagnostics = records.filter((each) => each.startsWith('{')).map((each) => parseJson(each, diagnosticShape));
  const incomplete =
    diagnostics.map((diagnostic) => whyUnchecked(diagnostic, args)).find(Boolean) ??
    (files === '0' ? 'svelte-check checked no file' : undefined) ??
    shortfall('svelte-check', Number(errors) + Number(warnings), diagnostics.length);
  const findings = diagnostics.map((diagnostic) => findingOf(diagnostic, args));
  return unlessBuildIsMissing({ findings, incomplete }, cwd);
}
