import type { AdapterDefinition, RunContext } from '../../adapter.ts';
import { cargoTestAdapter } from '../cargo-test/adapter.ts';
import { inBuildDirectory } from '../shared/build.ts';
import { CARGO, lockedFlag } from '../shared/cargo.ts';

const SWITCH =
  /^--(workspace|all|all-features|no-default-features|release|locked|frozen)$|^--(package|exclude|features|manifest-path|target)=/;
const WITH_VALUE = /^(-p|-F|--(package|exclude|features|manifest-path|target))$/;

/** The arguments that choose crates and features, which cargo takes as nextest does. */
function selectionIn(args: readonly string[]): string[] {
  return args.filter(
    (arg, index) => SWITCH.test(arg) || WITH_VALUE.test(arg) || WITH_VALUE.test(args[index - 1] ?? ''),
  );
}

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
};
