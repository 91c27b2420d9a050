import { plugAndPlayFile } from '../../../project/find-upward.ts';
import type { AdapterDefinition } from '../../adapter.ts';
import { excludeWith } from '../../shared/exclude.ts';
import { configuredAndInstalled } from '../shared/beside.ts';
import { eslintPerFile, FLAT_CONFIGS } from './per-file.ts';
import { parseEslintReport } from './report.ts';

export const CONFIGS = [
  ...FLAT_CONFIGS,
  ...['', '.js', '.cjs', '.json', '.yaml', '.yml'].map((extension) => `.eslintrc${extension}`),
];

/** ESLint skips `node_modules` by itself, but not the files that Plug'n'Play writes in its place. */
const YARN_FILES = ['--ignore-pattern=**/.pnp.*', '--ignore-pattern=**/.yarn/'];

export const eslintAdapter: AdapterDefinition = {
  slot: 'lint',
  description: 'Lint rules (ESLint)',
  detect: { beside: configuredAndInstalled(CONFIGS, 'eslint') },
  program: { bin: 'eslint', npm: 'eslint' },
  // The report goes to a file, since a config or a plugin may print on stdout. The cache location is moved, since
  // ESLint deletes that file when it runs without `--cache`.
  reportArgs: (context) => [
    '--format=json',
    `--output-file=${context.reportFile}`,
    `--cache-location=${context.reportFile}.cache`,
    ...(plugAndPlayFile(context) ? YARN_FILES : []),
  ],
  args: ['.'],
  dropFlags: [
    '--fix',
    '--fix-dry-run',
    '--fix-type=',
    '--format=',
    '-f=',
    '--output-file=',
    '-o=',
    '--quiet',
    '--color',
    '--cache',
    '--cache-file=',
    '--cache-location=',
    '--cache-strategy=',
    '--suppress-all',
    '--suppress-rule=',
    '--prune-suppressions',
  ],
  fixArgs: ({ args }) => ['--fix', ...args],
  exclude: excludeWith((glob) => `--ignore-pattern=${glob}/**`),
  output: { from: 'file', format: 'json' },
  parse: (input) => parseEslintReport('eslint', input),
  baseline: true,
  reads: { kind: 'analyser', loadsCode: true, observed: true, outside: CONFIGS },
  perFile: eslintPerFile,
};
