import type { AdapterDefinition, ParseInput, ToolReport } from '../../adapter.ts';
import { runCargo } from '../shared/build.ts';
import { affectedPackages, CARGO, CARGO_ENV, compileReads, lockedFlag } from '../shared/cargo.ts';
import { cargoFailure, distinct, parseBuilds, renderedErrors } from '../shared/diagnostics.ts';
import { watchingInputs } from '../shared/inputs.ts';

function parse({ text, stderr, exitCode }: ParseInput): ToolReport {
  const [build] = parseBuilds(text);
  const incomplete = exitCode === 0 ? undefined : cargoFailure(stderr);
  if (!build && !incomplete) throw new Error('no end of the build');
  return {
    findings: distinct([...(build?.diagnostics ?? []).map(({ finding }) => finding), ...renderedErrors(stderr)]),
    incomplete,
  };
}

export const cargoCheckAdapter: AdapterDefinition = {
  slot: 'types',
  description: 'Compile errors (cargo check)',
  detect: { files: ['Cargo.toml'] },
  program: CARGO,
  subcommand: ['check'],
  reportArgs: (context) => ['--message-format=json', '--keep-going', ...lockedFlag(context)],
  args: ['--workspace', '--all-targets'],
  dropFlags: [
    '--message-format=',
    '--keep-going',
    '--color=',
    '--fix',
    '--allow-dirty',
    '--allow-staged',
    '--allow-no-vcs',
  ],
  env: CARGO_ENV,
  run: (context, argv) => watchingInputs(context, () => runCargo(context, argv)),
  output: { from: 'stdout', format: 'jsonl' },
  findingExitCodes: [101],
  parse,
  exclusive: 'cargo',
  reads: (invocation) => compileReads(invocation),
  affected: affectedPackages,
};
