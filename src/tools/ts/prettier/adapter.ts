import path from 'node:path';

import { hasFlag } from '../../../lib/process/arguments.ts';
import { narrowedTo, splitArgs } from '../../../lib/process/operands.ts';
import type { Finding } from '../../../model/finding.ts';
import { OUT_DIR, RUNTIME_DIR } from '../../../model/names.ts';
import type { AdapterDefinition } from '../../adapter.ts';
import { isScriptConfig } from '../../shared/config-reader.ts';
import { excludeWith } from '../../shared/exclude.ts';
import { nonBlankLines, wholeLines } from '../../shared/parsing.ts';
import { shieldArtifacts } from '../shared/shield.ts';
import { PRETTIER_CONFIGS } from './config.ts';

const SWITCHES =
  /^(-u|--no-.*|--(ignore-unknown|with-node-modules|use-tabs|bracket-same-line|(jsx-)?single-quote|.*-pragma))$/;

/** These files are generated but often committed, so `.gitignore` does not hide them. */
export const GENERATED_FILES = [`!${RUNTIME_DIR}/**`, '!.pnp.*', '!.yarn/**'];

const SYNTAX_ERROR = /^\[error\] (.+?): (\w*Error: .*?)(?: \((\d+):(\d+)\))?$/;

function unparsedFile(line: string): Finding[] {
  const [, file, message = '', row, column] = SYNTAX_ERROR.exec(line) ?? [];
  if (file === undefined) return [];
  const position = row === undefined ? { line: null } : { line: Number(row), column: Number(column) };
  return [{ file, ...position, rule: 'syntax', message, gates: true }];
}

export const prettierAdapter: AdapterDefinition = {
  slot: 'format',
  description: 'Formatting (Prettier)',
  optIn: true,
  detect: { packages: ['prettier'] },
  program: { bin: 'prettier', npm: 'prettier' },
  reportArgs: ['--list-different', '--ignore-unknown', '--no-color', `!${OUT_DIR}/**`, ...GENERATED_FILES],
  args: ['.'],
  dropFlags: [
    '--write',
    '-w',
    '--check',
    '-c',
    '--list-different',
    '-l',
    '--debug-check',
    '--log-level=',
    '--loglevel=',
    '--cache',
    '--cache-location=',
    '--cache-strategy=',
    '--experimental-cli',
  ],
  fixArgs: ({ args }) => ['--write', '--list-different', '--ignore-unknown', ...GENERATED_FILES, ...args],
  run(context, argv) {
    // `requirePragma` makes Prettier skip every artifact. The parser is YAML, since the JSON one sees a pragma in every
    // file.
    shieldArtifacts(context, '.prettierrc', { requirePragma: true, parser: 'yaml' });
    return context.exec(argv);
  },
  exclude: excludeWith((glob) => `!${glob}/**`),
  output: { from: 'stdout', format: 'text' },
  findingExitCodes: [1, 2],
  parse({ text, stderr, exitCode }) {
    // After a pass, stdout can hold only what a config or a plugin printed.
    const listed = exitCode === 0 ? [] : wholeLines(text).filter((line) => line.trim() !== '');
    const different = listed.map((file): Finding => ({
      file,
      line: null,
      rule: 'format',
      message: 'The file is not formatted.',
      gates: true,
    }));
    const errors = nonBlankLines(stderr).filter((line) => line.startsWith('[error]'));
    const findings = [...errors.flatMap(unparsedFile), ...different];
    const failed = exitCode > 1 || (exitCode === 1 && errors.length > 0);
    return failed
      ? { findings, incomplete: `prettier failed: ${errors[0]?.slice('[error] '.length) ?? 'no cause given'}` }
      : { findings };
  },
  baseline: true,
  reads: {
    kind: 'analyser',
    loadsCode: true,
    observed: true,
    outside: [...PRETTIER_CONFIGS, '.editorconfig', 'package.json', 'package.yaml'],
  },
  perFile: {
    configs: ['**/*prettier*', '**/*prettier*/**', '**/.{editorconfig,gitignore}', '**/package.{json,yaml}'],
    args(files, { args, files: all, packageJson }) {
      // A plugin, or a config that is code, may read any other file.
      const isOpenEnded =
        hasFlag(args, '--config', '--ignore-path', '--plugin') ||
        all.some((file) => isScriptConfig(file) && PRETTIER_CONFIGS.includes(path.basename(file))) ||
        Object.keys(packageJson?.dependencies ?? {}).some((name) => /prettier-plugin|prettier\/plugin/.test(name));
      return isOpenEnded
        ? undefined
        : narrowedTo(files, splitArgs(['--no-error-on-unmatched-pattern', ...args], SWITCHES));
    },
  },
};
