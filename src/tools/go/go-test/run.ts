import { splitArgs } from '../../../lib/process/operands.ts';
import type { RunContext } from '../../adapter.ts';
import { type GoPackage, listPackages, loadingFlags } from '../shared/listing.ts';
import { withMembers } from '../shared/packages.ts';
import { SWITCHES } from '../shared/scripts.ts';
import { forgetPasses, saltedEnv } from './salt.ts';
import { sealedAmong } from './sealed.ts';

const AFRESH = '-count=1';

/** Any other flag turns Go's test cache off, or may change what is built or how a test is started. */
const REUSABLE_FLAG =
  /^--?(v|race|cover|short|failfast|fullpath|trimpath|buildvcs|run|skip|timeout|parallel|cpu|p|tags|mod|vet|covermode)(=|$)/;

function allowsReuse(flags: readonly string[]): boolean {
  return flags.every((flag) => !flag.startsWith('-') || REUSABLE_FLAG.test(flag));
}

interface Division {
  readonly flags: readonly string[];
  /** The packages whose last pass Go may reuse, and those with no tests. */
  readonly reusable: readonly GoPackage[];
  readonly others: readonly GoPackage[];
}

/** `undefined` when no pass may be reused. */
async function divide(context: RunContext): Promise<Division | undefined> {
  const { flags, operands } = splitArgs(withMembers(context.args, context), SWITCHES);
  if (!context.useCache || !allowsReuse(flags) || operands.some((operand) => operand.endsWith('.go'))) return undefined;
  const listing = await listPackages(context, loadingFlags(flags), operands);
  if (!listing || !allowsReuse(listing.settings.GOFLAGS.split(/[\s'"]+/))) return undefined;

  const isSealed = sealedAmong(listing.packages);
  const tests = listing.packages.filter(({ isTestMain }) => isTestMain).map(({ name }) => name);
  const open = new Set(tests.filter((name) => !isSealed(name)));
  if (open.size === tests.length) return undefined;
  const named = listing.packages.filter(({ isNamed }) => isNamed);
  const isOpen = ({ name }: GoPackage): boolean => open.has(`${name}.test`);
  return { flags, reusable: named.filter((each) => !isOpen(each)), others: named.filter(isOpen) };
}

/** Lets Go reuse the pass of each sealed package, and runs the tests of the others afresh. */
export async function run(context: RunContext, argv: readonly string[]): Promise<number> {
  const command = argv.slice(0, argv.length - context.args.length);
  const whole = withMembers(context.args, context);
  const division = await divide(context);
  if (!division) {
    const exitCode = await context.exec([...command, AFRESH, ...whole]);
    // Go still holds the pass that this run may have contradicted.
    if (exitCode !== 0) forgetPasses(context);
    return exitCode;
  }

  const { flags, reusable, others } = division;
  const env = saltedEnv(
    context,
    reusable.map(({ directory }) => directory),
  );
  if (others.length === 0) return context.exec([...command, ...whole], { env });
  const argsFor = (packages: readonly GoPackage[]): string[] => [...flags, ...packages.map(({ name }) => name)];
  // Side by side, each would compile what they both import.
  const exitCode = await context.exec([...command, ...argsFor(reusable)], { env });
  return Math.max(exitCode, await context.exec([...command, AFRESH, ...argsFor(others)]));
}
