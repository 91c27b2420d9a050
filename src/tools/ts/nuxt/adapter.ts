import type { AdapterDefinition, RunContext } from '../../adapter.ts';
import { findConfig, NUXT } from '../shared/frameworks.ts';
import { assertMayGenerate, FRAMEWORK_CHECKER } from '../shared/generated-types.ts';
import { UserError } from '../../../model/errors.ts';
import { parseTsc, TSC_PROGRAM } from '../tsc/adapter.ts';
import { detectionOf } from '../tsc/choice.ts';
import { hasCrashed, VUE_TSC_PROGRAM } from '../vue-tsc/adapter.ts';
import { assertComponentsParse } from '../vue-tsc/components.ts';

/** A line of tsc's report, and the indented lines that say more about it. */
const DIAGNOSTICS = /^(?:.+\(\d+,\d+\): )?error TS\d+: .*\n(?: {2}.*\n)*/gm;

async function run(context: RunContext, argv: readonly string[]): Promise<number> {
  await assertMayGenerate(NUXT, context);
  const { exitCode, stdout, stderr } = await context.capture(argv);
  // Nuxt and its modules log to the same stream as the checker.
  const report = stdout.match(DIAGNOSTICS)?.join('') ?? '';
  if (hasCrashed(stderr) || (exitCode !== 0 && report === '')) {
    context.print(stdout + stderr);
    throw new UserError(`nuxt typecheck exited with code ${exitCode} before it checked every type`);
  }
  context.print(report);
  assertComponentsParse(context, ['tsconfig.json']);
  return exitCode;
}

export const nuxtAdapter: AdapterDefinition = {
  ...FRAMEWORK_CHECKER,
  description: 'Type errors (nuxt typecheck)',
  detect: detectionOf('nuxt'),
  program: NUXT.program,
  // Without these it would offer to install them. A config for Golar makes it run that checker instead.
  alsoUses: (scope) => (findConfig(scope, ['golar.config']) === undefined ? [VUE_TSC_PROGRAM, TSC_PROGRAM] : []),
  subcommand: ['typecheck'],
  reportArgs: ['--no-incremental'],
  dropFlags: ['--incremental', '--no-incremental'],
  run,
  output: { from: 'stdout', format: 'text' },
  findingExitCodes: [1, 2],
  // It may build several projects, of which one can stop at a syntax error while the others go on.
  parse: ({ text }) => parseTsc({ text, args: ['--build'] }),
};
