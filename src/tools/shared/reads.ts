import path from 'node:path';

import ignore from 'ignore';

import { readText } from '../../lib/fs/files.ts';
import { ancestorsWithin } from '../../lib/fs/paths.ts';
import type { Scope } from '../adapter.ts';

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

/** A path as a glob. A character that may be special becomes `?`, which matches any character. */
export function asGlob(file: string): string {
  return file.replaceAll(/[^\w./-]/g, '?');
}

/** The directories that hold the scope's files, and those above them in the project; absolute. */
export function projectDirectories({ root, cwd, files }: Pick<Scope, 'root' | 'cwd' | 'files'>): Set<string> {
  const directories = new Set(ancestorsWithin(root, cwd));
  for (const start of new Set(files.map((file) => path.dirname(file)))) {
    for (let each = path.join(cwd, start); !directories.has(each) && each !== '/'; each = path.dirname(each))
      directories.add(each);
  }
  return directories;
}

/** Globs for the files called `name` in those directories. Unlike `**`, they do not lead into a build's output. */
export function besideProjectFiles(scope: Scope, name: string): string[] {
  const paths = [...projectDirectories(scope)].map((directory) => asGlob(path.relative(scope.root, directory)));
  const levels: Set<string>[] = [];
  for (const segments of paths.filter(Boolean).map((each) => each.split('/'))) {
    (levels[segments.length - 1] ??= new Set()).add(segments.at(-1) ?? '');
  }
  const choices = levels.map((names) => `@(${[...names].toSorted().join('|')})`);
  return [name, ...choices.map((_, depth) => [...choices.slice(0, depth + 1), name].join('/'))];
}

/** For `reads.outside`: where a tool looks for the user's own config, which `XDG_CONFIG_HOME` can move. */
export function userConfigs({ env, cwd }: Pick<Scope, 'env' | 'cwd'>, ...names: readonly string[]): string[] {
  const moved = env['XDG_CONFIG_HOME'];
  const homes = ['~/.config', ...(moved ? [path.resolve(cwd, moved)] : [])];
  return homes.flatMap((home) => names.map((name) => `${home}/${name}`));
}

/** For `reads.outside`: the paths that these variables hold. */
export function pathsInVariables({ env, cwd }: Pick<Scope, 'env' | 'cwd'>, ...names: readonly string[]): string[] {
  return names
    .flatMap((name) => env[name] || [])
    .map((file) => (file.startsWith('~/') ? file : path.resolve(cwd, file)));
}
