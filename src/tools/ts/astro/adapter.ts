import path from 'node:path';

import { parseTsconfig } from 'get-tsconfig';

import { flagValue } from '../../../lib/process/arguments.ts';
import { messageOf, UserError } from '../../../model/errors.ts';
import { findUpward } from '../../../project/find-upward.ts';
import type { AdapterDefinition, RunContext } from '../../adapter.ts';
import { readConfig } from '../../shared/config-reader.ts';
import { ASTRO } from '../shared/frameworks.ts';
import { assertMayGenerate, FRAMEWORK_CHECKER, GENERATING_ORDER, movedTo } from '../shared/generated-types.ts';
import { TSC_PROGRAM } from '../tsc/adapter.ts';
import { detectionOf } from '../tsc/choice.ts';
import { failingSeverity, parseReport } from './report.ts';

/** With a tsconfig that it cannot read, it silently checks under looser options. */
function assertTsconfigIsSound(context: RunContext): void {
  const named = flagValue(context.args, '--tsconfig');
  const tsconfig = named ? path.resolve(context.cwd, named) : findUpward(context, 'tsconfig.json', 'jsconfig.json');
  if (tsconfig === undefined) return;
  readConfig(tsconfig);
  try {
    parseTsconfig(tsconfig);
  } catch (error) {
    throw new UserError(`${path.relative(context.cwd, tsconfig)} is broken: ${messageOf(error)}`);
  }
}

async function run(context: RunContext, argv: readonly string[]): Promise<number> {
  const site = movedTo(flagValue(context.args, '--root') ?? '.', context);
  await assertMayGenerate(ASTRO, site);
  const exitCode = await context.exec(argv);
  assertTsconfigIsSound(site);
  return exitCode;
}

export const astroAdapter: AdapterDefinition = {
  ...FRAMEWORK_CHECKER,
  description: 'Type errors (astro check)',
  detect: detectionOf('astro'),
  program: ASTRO.program,
  // Without these it would offer to install them.
  alsoUses: [{ bin: 'astro-check', npm: '@astrojs/check' }, TSC_PROGRAM],
  subcommand: ['check'],
  reportArgs: ({ args }) => [`--minimumSeverity=${failingSeverity(args) === 'hint' ? 'hint' : 'warning'}`],
  dropFlags: [
    '--watch',
    '-w',
    '--preserveWatchOutput',
    '--noSync',
    '--yes',
    '-y',
    '--minimumSeverity=',
    '--minimum-severity=',
  ],
  order: GENERATING_ORDER,
  run,
  output: { from: 'stdout', format: 'text' },
  parse: parseReport,
};
