import * as z from 'zod/mini';

import { flagValue, hasFlag } from '../../../lib/process/arguments.ts';
import { plainText, shellLine } from '../../../lib/text.ts';
import type { Finding } from '../../../model/finding.ts';
import type { ParseInput, ToolReport } from '../../adapter.ts';
import { parseJson, shortfall, sumOf, withoutNumbers } from '../../shared/parsing.ts';
import { ruleTraits } from '../shared/lint-rules.ts';

const Message = z.object({
  ruleId: z.nullish(z.string()),
  severity: z.literal([1, 2]),
  fatal: z.optional(z.boolean()),
  message: z.string(),
  line: z.nullish(z.number()),
  column: z.nullish(z.number()),
  fix: z.optional(z.unknown()),
});
const Report = z.array(
  z.object({ filePath: z.string(), messages: z.array(Message), errorCount: z.number(), warningCount: z.number() }),
);

/** The rules whose messages hold numbers that other edits change: a size, or the number of another line. */
const QUOTES_NUMBERS = /(^|\/)(max-[a-z-]+|[a-z-]*complexity|no-shadow|no-identical-functions|no-duplicate[a-z-]+)$/;

function findingOf(file: string, message: z.infer<typeof Message>, warningsGate: boolean): Finding {
  const rule = message.ruleId ?? (message.fatal ? 'syntax' : 'eslint');
  return {
    file,
    line: message.line || null,
    ...(message.column ? { column: message.column } : {}),
    rule,
    message: message.message,
    gates: message.severity === 2 || warningsGate,
    ...(QUOTES_NUMBERS.test(rule) ? { stableMessage: withoutNumbers(message.message) } : {}),
    ...(message.fix ? { isFixable: true } : {}),
    ...ruleTraits(rule, message.message),
  };
}

/** ESLint exits 2 for each of these, as it does for a crash. Each matches the line that gives the cause. */
const REFUSALS: readonly (readonly [cause: RegExp, nextStep: string])[] = [
  [/No files matching the pattern .*/, `Correct the check's "args".`],
  [/You are linting .* are ignored\./, `Correct the check's "args", or what the config ignores.`],
  [/ESLint couldn't find (an eslint\.config|a configuration).*? file\./, 'Add one, or set the check to false.'],
  [/The suppressions file does not exist\./, `Restore it, or take --suppressions-location out of the check's "args".`],
  [/^Invalid option '[^']*'/m, `Take it out of the check's "args".`],
];

function refusalIn(stderr: string): string | undefined {
  for (const [pattern, nextStep] of REFUSALS) {
    const cause = pattern.exec(plainText(stderr))?.[0];
    if (cause !== undefined) return `${cause.replace(/\.$/, '')}. ${nextStep}`;
  }
  return undefined;
}

/** It is no finding, since a baseline would then keep an entry that lets a new violation in. */
function staleSuppressions({ exitCode, stderr, args }: ParseInput): string | undefined {
  if (exitCode !== 2 || !stderr.includes('There are suppressions left that do not occur anymore')) return undefined;
  const file = flagValue(args, '--suppressions-location') ?? 'eslint-suppressions.json';
  return `${file} lists violations that are gone. Remove them with: ${shellLine(['eslint', ...args, '--prune-suppressions'])}`;
}

/** Reads the report of ESLint's JSON formatter. `tool` is the program that ran it. */
export function parseEslintReport(tool: string, input: ParseInput): ToolReport {
  const { text, args, stderr, exitCode } = input;
  const refusal = text === '' && exitCode !== 0 ? refusalIn(stderr) : undefined;
  if (refusal !== undefined) return { findings: [], incomplete: `${tool} checked no file: ${refusal}` };
  const results = parseJson(text, Report);
  const warnings = results.flatMap(({ messages }) => messages).filter(({ severity }) => severity === 1).length;
  const allowed = Number(flagValue(args, '--max-warnings') ?? -1);
  const findings = results.flatMap(({ filePath, messages }) =>
    messages.map((message) => findingOf(filePath, message, allowed >= 0 && warnings > allowed)),
  );
  if (results.length === 0 && !hasFlag(args, '--no-error-on-unmatched-pattern', '--pass-on-no-patterns'))
    return { findings, incomplete: `${tool} checked no file` };
  // Such a file also leaves its suppressions unused, and those must not be pruned.
  if (results.some(({ messages }) => messages.some(({ fatal }) => fatal)))
    return { findings, incomplete: `${tool} could not parse a file, so no rule ran on it` };
  const counted = sumOf(results.map(({ errorCount, warningCount }) => errorCount + warningCount));
  return { findings, incomplete: shortfall(tool, counted, findings.length) ?? staleSuppressions(input) };
}
