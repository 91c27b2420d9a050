import type { ScriptUsage } from '../facets.ts';
import { adjustableArgs } from './arguments.ts';

/**
 * Builds a `checkArgs`. A call with a word that matches `notCheck` is no check: it does another job, or cannot fail.
 * Any other call loses `dropFlags`, which are spelled as an adapter's are.
 */
export function checkUnless(
  notCheck: RegExp,
  dropFlags: readonly string[] = [],
): NonNullable<ScriptUsage['checkArgs']> {
  return (args, written) =>
    written.some((word) => notCheck.test(word)) ? undefined : adjustableArgs({ dropFlags }, args);
}
