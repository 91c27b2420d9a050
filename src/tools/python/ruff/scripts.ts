import type { ScriptUsage } from '../../facets.ts';
import { checkUnless } from '../../shared/check-args.ts';

const SUBCOMMAND = /^(check|format|rule|config|linter|clean|server|analyze|version|help)$/;

/** `--diff` and `--fix-only` pass whatever has no fix. */
const lintArgs = checkUnless(/^(-[eV]?|--(exit-zero|diff|fix-only|add-noqa(=.*)?|show-(files|settings)))$/, [
  '--exit-non-zero-on-fix',
  '--show-fixes',
  '--unsafe-fixes',
  '--cache-dir=',
]);
const formatArgs = checkUnless(/^-$/, ['--exit-non-zero-on-format', '--exit-non-zero-on-fix', '--cache-dir=']);

export const ruffScripts: ScriptUsage = {
  // Before version 0.5, `ruff .` meant `ruff check .`.
  impliesSubcommand: /./,
  takesNoGlobs: true,
  checkArgs(args, written, slot) {
    if (slot === 'format') return written[0] === 'format' ? formatArgs(args, written, slot) : undefined;
    const isLint = written[0] === 'check' || !written.some((word) => SUBCOMMAND.test(word));
    return isLint ? lintArgs(args, written, slot) : undefined;
  },
  additiveFlags: /^(-v|--verbose|--force-exclude)$/,
};
