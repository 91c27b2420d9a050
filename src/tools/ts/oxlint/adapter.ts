import path from 'node:path';

import { flagValue, hasFlag } from '../../../lib/process/arguments.ts';
import { UserError } from '../../../model/errors.ts';
import { plugAndPlayFile } from '../../../project/find-upward.ts';
import type { AdapterDefinition, Invocation, ParseInput, RunContext } from '../../adapter.ts';
import { fixingOnly } from '../../shared/arguments.ts';
import { isTurnedOn, loadSettings, type ToolSettings } from '../../shared/config-settings.ts';
import { excludeWith } from '../../shared/exclude.ts';
import { besidePackage, goCollectorVariables, PLATFORM } from '../../shared/native.ts';
import { runWithLoads } from '../shared/loads/linter.ts';
import { CONFIG_NAMES, loadsOf, reads } from './reads.ts';
import { parseOxlintReport } from './report.ts';

export const OXLINT_DROPPED_FLAGS = ['--format=', '-f=', '--fix', '--fix-suggestions', '--fix-dangerously', '--silent'];

function mainConfig({ args, cwd }: Pick<ParseInput, 'args' | 'cwd'>): ToolSettings | undefined {
  const names = [flagValue(args, '--config', '-c') ?? [], CONFIG_NAMES].flat();
  return names.map((name) => loadSettings(path.resolve(cwd, name))).find(Boolean);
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
  return runWithLoads(context, context.exec(argv), loadsOf(context));
}

export const oxlintAdapter: AdapterDefinition = {
  slot: 'lint',
  description: 'Lint rules (oxlint)',
  detect: { packages: ['oxlint'] },
  program: { bin: 'oxlint', npm: 'oxlint', mise: ['npm:oxlint', 'oxlint'] },
  reportArgs: ['--format=json'],
  dropFlags: OXLINT_DROPPED_FLAGS,
  fixArgs: ({ args }) => ['--fix', ...args],
  fixOnly: fixingOnly(/\.([cm]?[jt]s|[jt]sx|vue|svelte|astro)$/, '--no-error-on-unmatched-pattern'),
  env: (invocation) => ({ ...nativeTypeChecker(invocation), ...goCollectorVariables(invocation) }),
  run,
  exclude: excludeWith((glob) => `--ignore-pattern=${glob}/**`),
  output: { from: 'stdout', format: 'json' },
  parse: (input) => parseOxlintReport(input, () => mainConfig(input)),
  baseline: true,
  reads,
};
