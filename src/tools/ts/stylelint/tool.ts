import { hasFlag } from '../../../lib/process/arguments.ts';
import { defineTool } from '../../define-tool.ts';
import { CONFIGS, stylelintAdapter, SUPPRESSIONS_FILE } from './adapter.ts';
import { stylelintGuard } from './guard.ts';

export const stylelint = defineTool({
  name: 'stylelint',
  packs: ['ts'],
  adapters: [stylelintAdapter],
  config: {
    files: CONFIGS,
    ignoreFiles: ['.stylelintignore', SUPPRESSIONS_FILE],
    packageKeys: ['stylelint'],
  },
  scripts: {
    additiveFlags: /^--((max-warnings|mw)=0|report-[a-z-]+-disables|no-color)$/,
    // The value of `--fix` and of `--suppress` is optional, which `dropFlags` cannot say.
    checkArgs(args, written) {
      if (hasFlag(written, '--suppress')) return undefined;
      return written.includes('--fix') ? args.filter((arg) => !/^(lax|strict)$/.test(arg)) : args;
    },
  },
  adoption: false,
  guard: stylelintGuard,
  suppressions: {
    comments: {
      'stylelint-line': /^stylelint-disable-(?:next-)?line\b(.*?)(?:\s--.*)?$/,
      'stylelint-file': /^stylelint-disable(?![\w-])(.*?)(?:\s--.*)?$/,
    },
  },
  staticOnly: false,
  leftovers: ['.stylelintcache'],
  prerequisites: false,
  init: false,
});
