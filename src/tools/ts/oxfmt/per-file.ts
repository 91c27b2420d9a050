import path from 'node:path';

import { entryAt, readText } from '../../../lib/fs/files.ts';
import { ancestorsOf } from '../../../lib/fs/paths.ts';
import { narrowedTo, splitArgs } from '../../../lib/process/operands.ts';
import type { Invocation, PerFile } from '../../adapter.ts';
import { isScriptConfig } from '../../shared/config-reader.ts';
import { isHiddenByIgnoreFile } from '../../shared/reads.ts';
import { OXFMT_CONFIGS } from './config.ts';

const SWITCHES = /^--(no-error-on-unmatched-pattern|disable-nested-config)$/;

/** A config that is code may read any file, and the order of Tailwind's classes comes from a style sheet. */
export function readsOtherFiles({ cwd, files }: Invocation): boolean {
  const above = ancestorsOf(cwd).flatMap((directory) => OXFMT_CONFIGS.map((name) => path.join(directory, name)));
  const nested = files.filter((file) => OXFMT_CONFIGS.includes(path.basename(file)));
  return [...above, ...nested].some((file) => {
    const text = readText(path.resolve(cwd, file));
    return text !== undefined && (isScriptConfig(file) || /tailwind/i.test(text));
  });
}

function args(files: readonly string[], invocation: Invocation): string[] | 'none' | undefined {
  const { flags, operands } = splitArgs(invocation.args, SWITCHES);
  if (flags.some((flag) => !SWITCHES.test(flag)) || readsOtherFiles(invocation)) return undefined;
  // oxfmt checks a link or a git-ignored file when it is named, but not when it comes upon one in a directory.
  const dependsOnNaming = (file: string): boolean =>
    entryAt(file)?.isSymbolicLink() === true || isHiddenByIgnoreFile(file, invocation.root);
  if (files.some((file) => dependsOnNaming(path.join(invocation.cwd, file)))) return undefined;
  // Its patterns are those of `.gitignore`, where `*.ts` matches at any depth.
  if (operands.some((operand) => /[!*?[{]/.test(operand))) return undefined;
  return narrowedTo(files, {
    flags: [...new Set(['--no-error-on-unmatched-pattern', ...flags])],
    operands: operands.length > 0 ? operands : ['.'],
  });
}

export const oxfmtPerFile: PerFile = {
  configs: ['**/.oxfmtrc.*', '**/oxfmt.config.*', '**/.{editorconfig,gitignore,prettierignore}', '**/package.json'],
  args,
};
