import type { AdapterDefinition, RunContext } from '../../adapter.ts';
import { cargoTestAdapter } from '../cargo-test/adapter.ts';
import { inBuildDirectory } from '../shared/build.ts';
import { CARGO, lockedFlag } from '../shared/cargo.ts';
import { parseTestOutput, selectionIn } from '../shared/test-output.ts';

/** nextest cannot run doctests, so cargo runs them after it. */
function run(context: RunContext, argv: readonly string[]): Promise<number> {
  return inBuildDirectory(context, async (options) => {
    const exitCode = await context.exec(argv, options);
    const doctests = ['test', '--doc', '--no-fail-fast', ...lockedFlag(context), ...selectionIn(context.args)];
    const docs = await context.capture(doctests, { ...options, program: 'cargo' });
    if (docs.stderr.includes('no library targets found')) return exitCode;
    context.print(docs.stderr + docs.stdout);
    return exitCode || docs.exitCode;
  });
}

export const nextestAdapter: AdapterDefinition = {
  ...cargoTestAdapter,
  // Its config detects it. Test code alone detects `cargo test`.
  detect: {},
  description: 'Tests (nextest) and doctests',
  program: { bin: 'cargo-nextest', mise: ['cargo:cargo-nextest', 'nextest'] },
  alsoUses: [CARGO],
  subcommand: ['nextest', 'run'],
  // Doctests may be all that there is, so the parser counts both kinds.
  reportArgs: (context) => [
    '--no-fail-fast',
    '--no-tests=pass',
    '--color=never',
    '--failure-output=immediate',
    ...lockedFlag(context),
  ],
  dropFlags: [...(cargoTestAdapter.dropFlags ?? []), '--no-tests=', '--failure-output='],
  run,
  parse: (input) => parseTestOutput(input, ['nextest', 'run']),
};
