import * as z from 'zod/mini';

import { flagValue, hasFlag } from '../../../lib/process/arguments.ts';
import type { Finding } from '../../../model/finding.ts';
import { plugAndPlayFile } from '../../../project/find-upward.ts';
import type { AdapterDefinition } from '../../adapter.ts';
import { parseJson, shortfall, sumOf, withoutNumbers } from '../../shared/parsing.ts';
import { eslintPerFile, FLAT_CONFIGS } from './per-file.ts';

const Message = z.object({
  ruleId: z.nullish(z.string()),
  severity: z.literal([1, 2]),
  fatal: z.optional(z.boolean()),
  message: z.string(),
  line: z.nullish(z.number()),
  column: z.nullish(z.number()),
});
const Report = z.array(
  z.object({ filePath: z.string(), messages: z.array(Message), errorCount: z.number(), warningCount: z.number() }),
);

export const CONFIGS = [
  ...FLAT_CONFIGS,
  ...['', '.js', '.cjs', '.json', '.yaml', '.yml'].map((extension) => `.eslintrc${extension}`),
];

/** ESLint skips `node_modules` by itself, but not the files that Plug'n'Play writes in its place. */
const YARN_FILES = ['--ignore-pattern=**/.pnp.*', '--ignore-pattern=**/.yarn/'];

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
  };
}

export const eslintAdapter: AdapterDefinition = {
  slot: 'lint',
  description: 'Lint rules (ESLint)',
  program: { bin: 'eslint', npm: 'eslint' },
  // The report goes to a file, since a config or a plugin may print on stdout. The cache location is moved, since
  // ESLint deletes that file when it runs without `--cache`.
  reportArgs: (context) => [
    '--format=json',
    `--output-file=${context.reportFile}`,
    `--cache-location=${context.reportFile}.cache`,
    ...(plugAndPlayFile(context) ? YARN_FILES : []),
  ],
  args: ['.'],
  dropFlags: [
    '--fix',
    '--fix-dry-run',
    '--fix-type=',
    '--format=',
    '-f=',
    '--output-file=',
    '-o=',
    '--quiet',
    '--color',
    '--cache',
    '--cache-file=',
    '--cache-location=',
    '--cache-strategy=',
    '--suppress-all',
    '--suppress-rule=',
    '--prune-suppressions',
  ],
  fixArgs: ({ args }) => ['--fix', ...args],
  output: { from: 'file', format: 'json' },
  parse({ text, args }) {
    const results = parseJson(text, Report);
    const warnings = results.flatMap(({ messages }) => messages).filter(({ severity }) => severity === 1).length;
    const allowed = Number(flagValue(args, '--max-warnings') ?? -1);
    const findings = results.flatMap(({ filePath, messages }) =>
      messages.map((message) => findingOf(filePath, message, allowed >= 0 && warnings > allowed)),
    );
    if (results.length === 0 && !hasFlag(args, '--no-error-on-unmatched-pattern', '--pass-on-no-patterns'))
      return { findings, incomplete: 'eslint checked no file' };
    const counted = sumOf(results.map(({ errorCount, warningCount }) => errorCount + warningCount));
    return results.some(({ messages }) => messages.some(({ fatal }) => fatal))
      ? { findings, incomplete: 'eslint could not parse a file, so no rule ran on it' }
      : { findings, incomplete: shortfall('eslint', counted, findings.length) };
  },
  baseline: true,
  reads: { kind: 'analyser', loadsCode: true, outside: CONFIGS },
  perFile: eslintPerFile,
};
