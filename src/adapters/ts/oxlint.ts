import path from 'node:path';

import * as z from 'zod/mini';

import type { Finding } from '../../core/finding.ts';
import type { Reads } from '../../core/plan.ts';
import { readText } from '../../repo/files.ts';
import type { Adapter, Invocation, ParseInput, ToolReport } from '../adapter.ts';
import { flagValue, hasFlag } from '../arguments.ts';
import { parseJson, withoutNumbers } from '../parsing.ts';
import { MARKDOWN_FILES, SCRIPT_FILES } from '../reads.ts';

const CONFIG = /(^|\/)(\.oxlintrc\.jsonc?|oxlint\.config\.[cm]?[jt]s)$/;
const SIZE_RULES = /max-|complexity/;

const Report = z.object({
  number_of_files: z.number(),
  diagnostics: z.array(
    z.object({
      message: z.string(),
      code: z.optional(z.string()),
      severity: z.enum(['error', 'warning', 'advice']),
      filename: z.optional(z.string()),
      labels: z.optional(z.array(z.object({ span: z.object({ line: z.number(), column: z.number() }) }))),
    }),
  ),
});

function parse({ text, args, exitCode }: ParseInput): ToolReport {
  if (text.startsWith('No files found')) throw new Error('it found no file to lint');
  const { diagnostics } = parseJson(text, Report);
  // The config can deny warnings too, which shows only in the exit code.
  const failedOnWarnings = exitCode === 1 && diagnostics.every(({ severity }) => severity !== 'error');
  const warningsGate = failedOnWarnings || hasFlag(args, '--deny-warnings') || flagValue(args, '--max-warnings') === '0';
  const findings = diagnostics.map(({ message, code, severity, filename, labels }): Finding => {
    const span = labels?.[0]?.span;
    return {
      file: filename || null,
      line: span?.line ?? null,
      column: span?.column,
      rule: code ?? 'oxlint',
      message,
      gates: severity === 'error' || warningsGate,
      stableMessage: SIZE_RULES.test(code ?? '') ? withoutNumbers(message) : undefined,
    };
  });
  const isUnparsed = diagnostics.some(({ code, severity, message }) => code === undefined && severity === 'error' && !/^Unused \w+-(dis|en)able/.test(message));
  return { findings, incomplete: isUnparsed ? 'oxlint could not parse a file, so no rule ran on it' : undefined };
}

function reads({ files, cwd, args }: Invocation): Reads {
  const named = flagValue(args, '--config', '-c');
  const configs = [...files.filter((file) => CONFIG.test(file)), ...(named ? [named] : [])];
  const isCode = (file: string): boolean => /[jt]s$/.test(file) || /jsPlugins/.test(readText(path.resolve(cwd, file)) ?? '');
  if (configs.some(isCode)) return { kind: 'analyser', loadsCode: true };
  return {
    kind: 'analyser',
    never: [MARKDOWN_FILES],
    ignored: [SCRIPT_FILES, '**/*.{json,jsonc}'],
    env: ['OXLINT_*', 'OXC_*'],
    outside: ['.oxlintrc.json', '.oxlintrc.jsonc', 'oxlint.config.ts', '.eslintignore', 'tsconfig.json', 'tsconfig.base.json'],
  };
}

export const oxlint: Adapter = {
  name: 'oxlint',
  slot: 'lint',
  description: 'Lint rules (oxlint)',
  detect: { files: ['.oxlintrc.json', '.oxlintrc.jsonc', 'oxlint.config.ts', 'oxlint.config.mts'], packages: ['oxlint'] },
  tool: { bin: 'oxlint', npm: 'oxlint', mise: ['npm:oxlint', 'oxlint'] },
  reportArgs: ['--format=json'],
  dropFlags: ['--format=', '-f=', '--fix', '--fix-suggestions', '--fix-dangerously', '--silent'],
  fixArgs: ({ args }) => ['--fix', ...args],
  output: { from: 'stdout', format: 'json' },
  parse,
  baseline: true,
  reads,
};
