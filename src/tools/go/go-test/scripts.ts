import type { ScriptUsage } from '../../facets.ts';
import { adjustableArgs } from '../../shared/arguments.ts';
import { checkUnless } from '../../shared/check-args.ts';
import { ALL_PACKAGES } from '../shared/packages.ts';
import { withPackage } from '../shared/scripts.ts';

/** `-covermode` only shapes a profile, and one call's may rule out another's `-race`. */
const OUTPUT_FLAGS = [
  'covermode',
  'coverprofile',
  'cpuprofile',
  'memprofile',
  'blockprofile',
  'mutexprofile',
  'trace',
  'outputdir',
];

/** `-C` must come before our flags, and named files cannot be mixed with packages. `^$` selects no test. */
const goTestArgs = checkUnless(
  /^--?(test\.)?(bench|fuzz|list|c|n|C|update[\w-]*)(=|$)|^[^-].*\.go$|^(--?run=)?\^\$$/,
  OUTPUT_FLAGS.flatMap((name) => [`-${name}=`, `--${name}=`]),
);

/** The flags of gotestsum that only shape its report. Any other, such as `--rerun-fails`, may change the verdict. */
const GOTESTSUM_REPORT_FLAGS = [
  '-f=',
  '--format=',
  '--format-icons=',
  '--format-hide-empty-pkg',
  '--hide-summary=',
  '--no-color',
  '--jsonfile=',
  '--junitfile=',
];

/** The arguments that gotestsum passes to `go test`. */
function passedByGotestsum(args: readonly string[]): readonly string[] | undefined {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const own = adjustableArgs({ dropFlags: GOTESTSUM_REPORT_FLAGS }, args.slice(0, end));
  if (own.some((arg) => arg.startsWith('-'))) return undefined;
  const passed = [...own, ...args.slice(end + 1)];
  return passed.length > 0 ? passed : [ALL_PACKAGES];
}

export const goTestScripts: ScriptUsage = {
  alsoStartedAs: 'gotestsum',
  // A call of gotestsum starts with one of these, and a call of `go` never does.
  impliesSubcommand: /^(--|-f$|\.|$)/,
  checkArgs(args, written, slot) {
    const passed = written[0] === 'test' ? args : passedByGotestsum(args);
    return passed && withPackage(goTestArgs(passed, written, slot));
  },
  additiveFlags: /^--?(v|race|cover|failfast|(coverpkg|count|timeout|p|parallel|shuffle)=.+)$/,
};
