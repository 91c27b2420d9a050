import path from 'node:path';

import ignore from 'ignore';

import { readText } from '../../lib/fs/files.ts';
import { ancestorsWithin } from '../../lib/fs/paths.ts';

/** Globs that several adapters' `reads` and `perFile` are made of. */
export const SCRIPT_FILES = '**/*.{ts,tsx,mts,cts,js,jsx,mjs,cjs}';
export const MARKDOWN_FILES = '**/*.{md,markdown}';
export const DATA_FILES = '**/*.{json,jsonc,json5,yaml,yml,toml}';

/** Whether a `.gitignore` or `.ignore` hides a file from a tool that walks the tree, as it does a force-added one. */
export function isHiddenByIgnoreFile(file: string, top: string): boolean {
  const directories = ancestorsWithin(top, path.dirname(file));
  return directories.some((directory) => {
    const rules = ['.gitignore', '.ignore'].map((name) => readText(path.join(directory, name)) ?? '').join('\n');
    return rules.trim() !== '' && ignore({ ignorecase: false }).add(rules).ignores(path.relative(directory, file));
  });
}

/** A file's name as an argument that no tool takes for a flag. */
export function asOperand(file: string): string {
  return file.startsWith('-') ? `./${file}` : file;
}
