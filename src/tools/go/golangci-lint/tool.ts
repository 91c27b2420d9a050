import { flagValue } from '../../../lib/process/arguments.ts';
import { defineTool } from '../../define-tool.ts';
import type { SettingEdit } from '../../facets.ts';
import { adjustableArgs } from '../../shared/arguments.ts';
import { CONFIGS, golangciLintAdapter } from './adapter.ts';

const OUTPUT_FLAG = /^--(output\.[\w-]+\.path|(cpu-profile|mem-profile|trace)-path)(=|$)/;

/** Version 2 moved the formatters out of `linters`, and each linter's settings into it. */
const keyOf = (key: string): string =>
  key
    .replace(/^formatters\./, 'linters.')
    .replace(/^linters-settings\./, 'linters.settings.')
    .replace('linters.disable-all', 'linters.default');

/** Version 2 also has `default: none` for `disable-all: true`, and made two linters part of staticcheck. */
function classify({ key, before, after }: SettingEdit): [] | undefined {
  if (key === 'linters.default') return before[0] === true && after[0] !== undefined ? [] : undefined;
  const kept = [...after, ...(after.includes('staticcheck') ? ['gosimple', 'stylecheck'] : [])];
  return key === 'linters.enable' && before.every((name) => kept.includes(name)) ? [] : undefined;
}

export const golangciLint = defineTool({
  name: 'golangci-lint',
  packs: ['go'],
  adapters: [golangciLintAdapter],
  config: { files: CONFIGS },
  scripts: {
    checkArgs: (args, written) =>
      flagValue(written, '--issues-exit-code') === '0'
        ? undefined
        : adjustableArgs(
            { dropFlags: args.filter((arg) => OUTPUT_FLAG.test(arg)).map((arg) => arg.replace(/=.*|$/, '=')) },
            args,
          ),
    additiveFlags: /^(-v|--verbose|(-j|--concurrency|--timeout|--color)=.+)$/,
  },
  adoption: false,
  guard: { keyOf, classify },
  suppressions: {
    comments: {
      nolint: /^nolint\b(?::\s*([\w-]+(?:\s*,\s*[\w-]+)*))?/,
      // It runs these two linters, which have comments of their own.
      gosec: /^(?:#?nosec|gosec:disable)\b((?:[\s,]+[GB]\d+)*)/,
      revive: /^revive:disable[\w-]*(?::(\S+))?/,
    },
  },
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: true,
});
