import path from 'node:path';

import * as z from 'zod/mini';

import { flagValue, hasFlag } from '../../../lib/process/arguments.ts';
import type { ProgramSpec } from '../../../model/program.ts';
import { findUpward } from '../../../project/find-upward.ts';
import { pinnedByMise } from '../../../toolchain/mise-config.ts';
import type { AdapterDefinition, Invocation, ParseInput, Scope, ToolReport } from '../../adapter.ts';
import { nonBlankLines, parseJson } from '../../shared/parsing.ts';
import { pathsInVariables } from '../../shared/reads.ts';
import { readsWithPlugins } from '../shared/modules.ts';

const TFLINT: ProgramSpec = { bin: 'tflint', mise: ['tflint'] };
export const CONFIG = '.tflint.hcl';

/** Under `--recursive` it looks for a config in each module's own directory only, so a single shared one is named. */
function env(scope: Scope): Record<string, string> {
  const config = scope.files.some((file) => file.endsWith(`/${CONFIG}`)) ? undefined : findUpward(scope, CONFIG);
  return { TFLINT_DISABLE_VERSION_CHECK: '1', ...(config && { TFLINT_CONFIG_FILE: config }) };
}

function evidence(scope: Scope): string | undefined {
  const config = findUpward(scope, CONFIG);
  return config ? path.relative(scope.cwd, config) : pinnedByMise(TFLINT, scope);
}

const Report = z.object({
  issues: z.array(
    z.object({
      rule: z.object({ name: z.string(), severity: z.string() }),
      message: z.string(),
      range: z.object({ filename: z.string(), start: z.object({ line: z.number(), column: z.number() }) }),
    }),
  ),
  errors: z.array(z.object({ message: z.string() })),
});

/** The severities that each `--minimum-failure-severity` lets pass. Its JSON calls a notice `info`. */
const TOLERATED: Readonly<Record<string, readonly string[]>> = {
  error: ['warning', 'info', 'notice'],
  warning: ['info', 'notice'],
};

function parse({ text, args }: ParseInput): ToolReport {
  const { issues, errors } = parseJson(text, Report);
  const tolerated = TOLERATED[flagValue(args, '--minimum-failure-severity') ?? ''] ?? [];
  const findings = issues.map(({ rule, message, range: { filename, start } }) => ({
    file: filename || null,
    line: start.line || null,
    column: start.column || undefined,
    rule: rule.name,
    message,
    gates: !tolerated.includes(rule.severity),
  }));
  return {
    findings,
    incomplete: errors[0] && `tflint stopped: ${nonBlankLines(errors[0].message).slice(0, 2).join('. ')}`,
  };
}

const walk = ({ args }: Invocation): string[] => (hasFlag(args, '--chdir') ? [] : ['--recursive']);

export const tflintAdapter: AdapterDefinition = {
  slot: 'lint',
  description: 'Lint rules (TFLint)',
  detect: { when: evidence },
  program: TFLINT,
  reportArgs: (context) => ['--format=json', '--no-color', ...walk(context)],
  dropFlags: ['--format=', '-f=', '--fix', '--force', '--init', '--recursive', '--color'],
  fixArgs: (invocation) => ['--fix', ...walk(invocation), ...invocation.args],
  env,
  output: { from: 'stdout', format: 'json' },
  findingExitCodes: [2],
  parse,
  baseline: true,
  reads: (scope) =>
    readsWithPlugins(scope, [
      CONFIG,
      `~/${CONFIG}`,
      '~/.tflint.d/plugins',
      ...pathsInVariables(scope, 'TFLINT_CONFIG_FILE', 'TFLINT_PLUGIN_DIR'),
    ]),
};
