import { flagValue } from '../../../lib/process/arguments.ts';
import type { ScriptUsage } from '../../facets.ts';
import { adjustableArgs, joinOperands } from '../../shared/arguments.ts';
import { asksForAssists } from './per-file.ts';

/** Flags of `biome check` that `biome format` refuses. */
const NOT_FOR_BIOME_FORMAT = [
  '--only=',
  '--skip=',
  '--enforce-assist=',
  '--linter-enabled=',
  '--assist-enabled=',
  '--organize-imports-enabled=',
];

/** `biome check` and `biome ci` both lint and format, so they count for each slot. */
export const biomeScripts: ScriptUsage = {
  additiveFlags: /^--(error-on-warnings|threads=.+|log-(level|kind)=.+)$/,
  impliesSubcommand: /^(check|ci)$/,
  takesNoGlobs: true,

  checkArgs(args, written, slot) {
    if (!asksForAssists(args)) return args;
    if (flagValue(written, slot === 'lint' ? '--linter-enabled' : '--formatter-enabled') === 'false') return undefined;
    return slot === 'lint' ? args : adjustableArgs({ dropFlags: NOT_FOR_BIOME_FORMAT }, args.slice(1));
  },

  // The subcommand must stay in front of the paths.
  merge: (left, right) => joinOperands(left, right)?.toSorted((a, b) => Number(b === 'check') - Number(a === 'check')),
};
