import { GO, GO_OFFLINE } from '../../../toolchain/go-modules.ts';
import type { AdapterDefinition, RunContext } from '../../adapter.ts';
import { usesC, watchPackages } from '../shared/analyse.ts';
import { compilerErrors, missingModules } from '../shared/compiler-errors.ts';
import { affectedPackages, ALL_PACKAGES, analyserReads, GO_PROJECT, withMembers } from '../shared/packages.ts';

/** Lifts the compiler's limit of ten errors. */
const EVERY_ERROR = '-gcflags=-e';

/** Go reads a C header only when its cache lacks the package. Without our flag, that is when `go build` would. */
async function run(context: RunContext, argv: readonly string[]): Promise<number> {
  const args = usesC(await watchPackages(context)) ? argv.toSpliced(argv.indexOf(EVERY_ERROR), 1) : argv;
  return context.exec(withMembers(args, context));
}

export const goBuildAdapter: AdapterDefinition = {
  slot: 'types',
  description: 'Compile errors (go build)',
  detect: { files: GO_PROJECT },
  program: GO,
  subcommand: ['build'],
  reportArgs: ['-o', '/dev/null', '-buildvcs=false', EVERY_ERROR],
  args: [ALL_PACKAGES],
  dropFlags: ['-o=', '-json', '-v', '-x', '-n'],
  env: GO_OFFLINE,
  run,
  output: { from: 'stderr', format: 'text' },
  parse: ({ text, exitCode }) =>
    exitCode === 0 ? { findings: [] } : { findings: compilerErrors(text), incomplete: missingModules(text) },
  reads: (invocation) => analyserReads(invocation),
  affected: affectedPackages,
};
