import path from 'node:path';

import * as z from 'zod/mini';

import { flagValue, hasFlag } from '../../../lib/process/arguments.ts';
import { valueAt } from '../../../lib/unknown.ts';
import { UserError } from '../../../model/errors.ts';
import type { Finding } from '../../../model/finding.ts';
import type { Reads } from '../../../model/plan.ts';
import { plugAndPlayFile } from '../../../project/find-upward.ts';
import type { AdapterDefinition, Invocation, ParseInput, RunContext, ToolReport } from '../../adapter.ts';
import {
  hasSetting,
  isTurnedOn,
  isUnparsed,
  loadSettings,
  settingAt,
  type ToolSettings,
} from '../../shared/config-settings.ts';
import { besidePackage, PLATFORM } from '../../shared/native.ts';
import { parseJson, withoutNumbers } from '../../shared/parsing.ts';
import { MARKDOWN_FILES, SCRIPT_FILES } from '../../shared/reads.ts';

/** This also matches the configs in subdirectories, with any extension of a script. */
const CONFIG = /(^|\/)(\.oxlintrc\.jsonc?|oxlint\.config\.[cm]?[jt]s)$/;
export const CONFIG_NAMES = ['.oxlintrc.json', '.oxlintrc.jsonc', 'oxlint.config.ts', 'oxlint.config.mts'];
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

function mainConfig({ args, cwd }: Pick<ParseInput, 'args' | 'cwd'>): ToolSettings | undefined {
  const names = [flagValue(args, '--config', '-c') ?? [], CONFIG_NAMES].flat();
  return names.map((name) => loadSettings(path.resolve(cwd, name))).find(Boolean);
}

/**
 * How many warnings are allowed. With an error present the exit code does not tell, and a baseline may mask that error.
 */
function allowedWarnings({ args, cwd }: Pick<ParseInput, 'args' | 'cwd'>): number {
  const config = mainConfig({ args, cwd });
  if (hasFlag(args, '--deny-warnings') || isTurnedOn(config, 'options', 'denyWarnings')) return 0;
  const limit = flagValue(args, '--max-warnings');
  if (limit !== undefined) return Number(limit);
  const configured = settingAt(config, 'options', 'maxWarnings');
  return typeof configured === 'number' ? configured : Infinity;
}

function parse({ text, args, cwd, exitCode }: ParseInput): ToolReport {
  if (text.startsWith('No files found')) throw new Error('it found no file to lint');
  const { diagnostics } = parseJson(text, Report);
  const failedOnWarnings = exitCode === 1 && diagnostics.every(({ severity }) => severity !== 'error');
  const warnings = diagnostics.filter(({ severity }) => severity === 'warning').length;
  const warningsGate = failedOnWarnings || (warnings > 0 && warnings > allowedWarnings({ args, cwd }));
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
  const hasSyntaxError = diagnostics.some(
    ({ code, severity, message }) =>
      code === undefined && severity === 'error' && !/^Unused \w+-(dis|en)able/.test(message),
  );
  return { findings, incomplete: hasSyntaxError ? 'oxlint could not parse a file, so no rule ran on it' : undefined };
}

function mayLoadCode(config: ToolSettings | undefined): boolean {
  if (isUnparsed(config) || hasSetting(config, 'jsPlugins')) return true;
  const overrides = [settingAt(config, 'overrides')].flat();
  return overrides.some((override) => valueAt(override, 'jsPlugins') !== undefined);
}

function reads({ files, cwd, args }: Invocation): Reads {
  const named = flagValue(args, '--config', '-c');
  const configs = [...files.filter((file) => CONFIG.test(file)), ...(named ? [named] : [])];
  if (configs.some((file) => mayLoadCode(loadSettings(path.resolve(cwd, file)))))
    return { kind: 'analyser', loadsCode: true };
  return {
    kind: 'analyser',
    never: [MARKDOWN_FILES],
    ignored: [SCRIPT_FILES, '**/*.{json,jsonc}'],
    env: ['OXLINT_*', 'OXC_*'],
    outside: [...CONFIG_NAMES, '.eslintignore', 'tsconfig.json', 'tsconfig.base.json'],
  };
}

/**
 * Points oxlint at the native binary of its type checker, which it would otherwise start through another Node process.
 */
function nativeTypeChecker({ cwd, env }: Invocation): Record<string, string> {
  const manifest = env['OXLINT_TSGOLINT_PATH'] ? undefined : besidePackage(cwd, 'oxlint-tsgolint/package.json');
  const binary = manifest && besidePackage(path.dirname(manifest), `@oxlint-tsgolint/${PLATFORM}/tsgolint`);
  return binary ? { OXLINT_TSGOLINT_PATH: binary } : {};
}

/** oxlint's type checker cannot open Yarn's archives, so it would pass any code that depends on a package's types. */
function run(context: RunContext, argv: readonly string[]): Promise<number> {
  const isTypeAware = (): boolean =>
    hasFlag(context.args, '--type-aware') || isTurnedOn(mainConfig(context), 'options', 'typeAware');
  if (plugAndPlayFile(context) && isTypeAware()) {
    throw new UserError(
      `oxlint's type-aware rules cannot see packages under Yarn Plug'n'Play. Set "nodeLinker: node-modules" in .yarnrc.yml, or turn them off.`,
    );
  }
  return context.exec(argv);
}

export const oxlintAdapter: AdapterDefinition = {
  slot: 'lint',
  description: 'Lint rules (oxlint)',
  detect: { packages: ['oxlint'] },
  program: { bin: 'oxlint', npm: 'oxlint', mise: ['npm:oxlint', 'oxlint'] },
  reportArgs: ['--format=json'],
  dropFlags: ['--format=', '-f=', '--fix', '--fix-suggestions', '--fix-dangerously', '--silent'],
  fixArgs: ({ args }) => ['--fix', ...args],
  env: nativeTypeChecker,
  run,
  output: { from: 'stdout', format: 'json' },
  parse,
  baseline: true,
  reads,
};
