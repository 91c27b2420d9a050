import { GO, GO_OFFLINE } from '../../../toolchain/go-modules.ts';
import type { AdapterDefinition } from '../../adapter.ts';
import { compilerErrors, missingModules } from '../shared/compiler-errors.ts';
import { affectedPackages, ALL_PACKAGES, analyserReads, GO_PROJECT, runOnMembers } from '../shared/packages.ts';

export const goBuildAdapter: AdapterDefinition = {
  slot: 'types',
  description: 'Compile errors (go build)',
  detect: { files: GO_PROJECT },
  program: GO,
  subcommand: ['build'],
  // `-e` lifts the compiler's limit of ten errors.
  reportArgs: ['-o', '/dev/null', '-buildvcs=false', '-gcflags=-e'],
  args: [ALL_PACKAGES],
  dropFlags: ['-o=', '-json', '-v', '-x', '-n'],
  env: GO_OFFLINE,
  run: runOnMembers,
  output: { from: 'stderr', format: 'text' },
  parse: ({ text, exitCode }) =>
    exitCode === 0 ? { findings: [] } : { findings: compilerErrors(text), incomplete: missingModules(text) },
  reads: (invocation) => analyserReads(invocation),
  affected: affectedPackages,
};
