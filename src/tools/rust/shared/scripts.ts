import type { ScriptUsage } from '../../facets.ts';
import { checkUnless } from '../../shared/check-args.ts';

const cargoArgs = checkUnless(/^(-V|--(no-run|list|bench|explain|print-config))$/, ['--timings']);

/** For a subcommand of cargo, whose own program may have another name. */
export const cargoScripts = {
  alsoStartedAs: 'cargo',
  checkArgs(args, written, slot) {
    const kept = cargoArgs(args, written, slot);
    return kept?.at(-1) === '--' ? kept.slice(0, -1) : kept;
  },
  additiveFlags:
    /^(--|-v+|--(verbose|locked|frozen|offline|show-output)|(-j|--jobs|--test-threads)=.+|(-D=?|--deny=)warnings)$/,
} satisfies ScriptUsage;
