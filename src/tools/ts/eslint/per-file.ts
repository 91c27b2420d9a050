import path from 'node:path';

import { readText } from '../../../lib/fs/files.ts';
import { flagValue } from '../../../lib/process/arguments.ts';
import { narrowedTo, splitArgs } from '../../../lib/process/operands.ts';
import { findUpward } from '../../../project/find-upward.ts';
import type { Invocation, PerFile } from '../../adapter.ts';

export const FLAT_CONFIGS = ['js', 'mjs', 'cjs', 'ts', 'mts', 'cts'].map((extension) => `eslint.config.${extension}`);

/**
 * The rules of these packages read one file at a time. Their typed rules need a `project`, which `OPEN_ENDED` catches.
 */
const SINGLE_FILE_PACKAGES =
  /^(eslint\/config|@eslint\/js|globals|node:(path|url)|typescript-eslint|@typescript-eslint\/(parser|eslint-plugin)|@stylistic\/eslint-plugin|eslint-config-prettier(\/flat)?|eslint-plugin-react-(hooks|refresh))$/;

const IMPORTED = /\b(?:from|import|require)\s*\(?\s*(['"])([^'"\n]*)\1/g;
/** Matches a config that loads a module dynamically, asks for types, or defines its own rule or processor. */
const OPEN_ENDED =
  /\b(import\s*\(|require\b|getBuiltinModule|project(Service)?\b|programs\b|create\b|(pre|post)process\b|parse(ForESLint)?\b)/;

function checksEachFileAlone(config: string): boolean {
  const text = readText(config) ?? '';
  return (
    [...text.matchAll(IMPORTED)].every(([, , name = '']) => SINGLE_FILE_PACKAGES.test(name)) &&
    !OPEN_ENDED.test(text.replaceAll(IMPORTED, ''))
  );
}

const SWITCHES = /^--(no-.*|report-unused-disable-directives|pass-on-.*|exit-on-fatal-error)$/;
/** The flags that allow narrowing. Any other may bring in a config, a plugin or a parser. */
const PLAIN_FLAG =
  /^--(ext|max-warnings|ignore-pattern|concurrency|report-unused-[a-z-]+|no-(warn-ignored|inline-config|error-on-unmatched-pattern))(=|$)/;

function args(files: readonly string[], invocation: Invocation): string[] | 'none' | undefined {
  const { args: own, cwd, env, version = '' } = invocation;
  const top = findUpward(invocation, ...FLAT_CONFIGS);
  const isFlat = top !== undefined && Number.parseInt(version) >= 9 && env['ESLINT_USE_FLAT_CONFIG'] !== 'false';
  // A budget of warnings is for the whole project.
  const hasBudget = Number(flagValue(own, '--max-warnings')) > 0;
  if (!isFlat || hasBudget || own.some((arg) => arg.startsWith('-') && !PLAIN_FLAG.test(arg))) return undefined;
  const nested = invocation.files.filter((file) => FLAT_CONFIGS.includes(path.basename(file)));
  if (![top, ...nested.map((file) => path.join(cwd, file))].every(checksEachFileAlone)) return undefined;
  const { flags, operands } = splitArgs(['--no-warn-ignored', '--no-error-on-unmatched-pattern', ...own], SWITCHES);
  return narrowedTo(files, { flags, operands: operands.length > 0 ? operands : ['.'] });
}

/**
 * A type-aware or import rule can fire in an unchanged file, so a run is narrowed only when its config can have
 * neither.
 */
export const eslintPerFile: PerFile = {
  configs: ['**/eslint.config.*', '**/.eslint*', '**/eslint-suppressions.json', '**/tsconfig*.json'],
  args,
};
