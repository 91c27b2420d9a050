import { flagValue } from '../../../lib/process/arguments.ts';
import { defineTool } from '../../define-tool.ts';
import { checkUnless } from '../../shared/check-args.ts';
import { ALL_PACKAGES } from '../shared/packages.ts';
import { withPackage } from '../shared/scripts.ts';
import { goBuildAdapter } from './adapter.ts';

const buildArgs = checkUnless(/^-[nC](=|$)|^[^-].*\.go$/);
const namesOutput = (written: readonly string[]): boolean => (flagValue(written, '-o') ?? '/dev/null') !== '/dev/null';

export const goBuild = defineTool({
  name: 'go-build',
  packs: ['go'],
  adapters: [goBuildAdapter],
  config: false,
  scripts: {
    checkArgs: (args, written, slot) =>
      namesOutput(written) ? undefined : withPackage(buildArgs(args, written, slot)),
    additiveFlags: /^-(race|trimpath|p=.+)$/,
    isPartial: (args) => !args.includes(ALL_PACKAGES),
    // Go writes a program only when it builds a single package.
    emits: (written) =>
      written[0] === 'build' && (namesOutput(written) || !written.some((word) => word.endsWith('...'))),
  },
  adoption: false,
  guard: false,
  suppressions: { comments: { 'go-build': /^go:build\s+(?:ignore|never|false)\b/ } },
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: true,
});
