import { flagValue } from '../../../lib/process/arguments.ts';
import { defineTool } from '../../define-tool.ts';
import { adjustableArgs } from '../../shared/arguments.ts';
import { CONFIGS, golangciLintAdapter } from './adapter.ts';

const OUTPUT_FLAG = /^--(output\.[\w-]+\.path|(cpu-profile|mem-profile|trace)-path)(=|$)/;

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
  guard: {},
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
