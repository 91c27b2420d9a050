import { OUT_DIR } from '../../../model/names.ts';
import type { Reads } from '../../../model/plan.ts';
import type { AdapterDefinition, Invocation } from '../../adapter.ts';
import { excludeWith } from '../../shared/exclude.ts';
import { notInHiddenDirectories } from '../../shared/hidden-directories.ts';
import { GENERATED_FILES } from '../prettier/adapter.ts';
import { OXFMT_CONFIGS } from './config.ts';
import { oxfmtPerFile, readsOtherFiles } from './per-file.ts';
import { parseOxfmtReport } from './report.ts';

/** With only these for paths, oxfmt still checks the whole directory. */
export const NEVER_FORMATTED = [`!${OUT_DIR}/**`, ...GENERATED_FILES];

function reads(invocation: Invocation): Reads {
  const outside = [...OXFMT_CONFIGS, '.editorconfig', '.gitignore'];
  // An argument may name an ignored file, and without a config of its own it may load Vite's.
  const isPlain =
    invocation.args.length === 0 && invocation.files.includes('.oxfmtrc.json') && !readsOtherFiles(invocation);
  return isPlain
    ? { kind: 'analyser', ignored: ['**', ...notInHiddenDirectories(invocation)], outside }
    : { kind: 'analyser', loadsCode: true, outside };
}

export const oxfmtAdapter = {
  slot: 'format',
  description: 'Formatting (oxfmt)',
  optIn: true,
  detect: { packages: ['oxfmt'] },
  program: { bin: 'oxfmt', npm: 'oxfmt' },
  reportArgs: ['--check', ...NEVER_FORMATTED],
  dropFlags: ['--write', '--check', '--list-different'],
  fixArgs: ({ args }) => [...NEVER_FORMATTED, ...args],
  exclude: excludeWith((glob) => `!${glob}/**`),
  output: { from: 'stdout', format: 'text' },
  parse: parseOxfmtReport,
  baseline: true,
  reads,
  perFile: oxfmtPerFile,
} satisfies AdapterDefinition;
