import type { AdapterDefinition, RunContext } from '../../adapter.ts';
import { TSC_PROGRAM } from './adapter.ts';
import { captureBuild, listTypeErrors, PREREQUISITE, typeErrorsOf } from './failed-build.ts';

async function run(context: RunContext, argv: readonly string[]): Promise<number> {
  const { exitCode, stdout, stderr } = await captureBuild(context, argv);
  if (exitCode !== 0) listTypeErrors(typeErrorsOf(argv, context.cwd, stdout + stderr, context), context);
  return exitCode;
}

/** The arguments are those of the script that it comes from. It writes output, so it is never cached. */
export const tscBuildAdapter: AdapterDefinition = {
  ...PREREQUISITE,
  description: 'Compiles with tsc',
  program: TSC_PROGRAM,
  dropFlags: ['--watch', '-w', '--preserveWatchOutput', '--locale='],
  run,
};
