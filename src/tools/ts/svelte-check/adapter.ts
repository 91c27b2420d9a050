import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';

import { flagValue, hasFlag } from '../../../lib/process/arguments.ts';
import { valueAt } from '../../../lib/unknown.ts';
import { UserError } from '../../../model/errors.ts';
import type { AdapterDefinition, RunContext, Scope } from '../../adapter.ts';
import { tryReadConfig } from '../../shared/config-reader.ts';
import { FRAMEWORK_CHECKER, generateTypes } from '../shared/generated-types.ts';
import { typeScriptVersion } from '../shared/installed.ts';
import { detectionOf } from '../tsc/choice.ts';
import { parseReport } from './report.ts';

function onlyReferences(tsconfig: string): boolean {
  const config = tryReadConfig(tsconfig);
  return isDeepStrictEqual(valueAt(config, 'files'), []) && valueAt(config, 'include') === undefined;
}

/** Vite's starter has a tsconfig that only references others. */
function defaultArgs({ cwd, files }: Scope): string[] {
  const isSplit = files.includes('tsconfig.app.json') && onlyReferences(path.join(cwd, 'tsconfig.json'));
  return isSplit ? ['--tsconfig', 'tsconfig.app.json'] : [];
}

/** It follows references only on TypeScript 7. Before that it passes such a tsconfig, having read only libraries. */
function assertChecksSomething(context: RunContext): void {
  const { cwd, args } = context;
  const tsconfig = flagValue(args, '--tsconfig') ?? 'tsconfig.json';
  const isEmpty = onlyReferences(path.resolve(cwd, flagValue(args, '--workspace') ?? '.', tsconfig));
  if (!isEmpty || hasFlag(args, '--no-tsconfig', '--tsgo')) return;
  if (Number.parseInt(typeScriptVersion(context, 'svelte-check') ?? '') >= 7) return;
  throw new UserError(`${tsconfig} includes no file, so svelte-check would check none. Pass another with --tsconfig.`);
}

async function run(context: RunContext, argv: readonly string[]): Promise<number> {
  assertChecksSomething(context);
  await generateTypes(context);
  return context.exec(argv);
}

export const svelteCheckAdapter: AdapterDefinition = {
  ...FRAMEWORK_CHECKER,
  description: 'Type errors (svelte-check)',
  detect: detectionOf('svelte-check'),
  program: { bin: 'svelte-check', npm: 'svelte-check' },
  reportArgs: ['--output', 'machine-verbose'],
  args: defaultArgs,
  // `--threshold` hides warnings, though they may still fail the run.
  dropFlags: ['--watch', '--preserveWatchOutput', '--output=', '--threshold=', '--incremental', '--color'],
  run,
  output: { from: 'stdout', format: 'text' },
  parse: parseReport,
};
