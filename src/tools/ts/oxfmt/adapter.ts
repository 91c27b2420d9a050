import { OUT_DIR } from '../../../model/names.ts';
import type { AdapterDefinition } from '../../adapter.ts';
import { excludeWith } from '../../shared/exclude.ts';
import { GENERATED_FILES } from '../prettier/adapter.ts';
import { OXFMT_CONFIGS } from './config.ts';
import { oxfmtPerFile } from './per-file.ts';
import { parseOxfmtReport } from './report.ts';

/** With only these for paths, oxfmt still checks the whole directory. */
export const NEVER_FORMATTED = [`!${OUT_DIR}/**`, ...GENERATED_FILES];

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
  reads: { kind: 'analyser', loadsCode: true, outside: [...OXFMT_CONFIGS, '.editorconfig', '.gitignore'] },
  perFile: oxfmtPerFile,
} satisfies AdapterDefinition;
