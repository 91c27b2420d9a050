import path from 'node:path';

import { matcher } from '../../lib/fs/globs.ts';

/** A glob for `stem.json`, `stem.ts` and so on, but not `stem.base.json`. */
export function withAnyExtension(stem: string): string {
  return `${stem}.+([a-zA-Z0-9])`;
}

/** Builds `guard.sections` for the files that Python's tools share. `name` is a regular expression. */
export function pythonSections(name: string): Record<string, RegExp> {
  const section = new RegExp(`^(tool[.:])?${name}([.:]ini_options)?[.:-]`);
  return { 'pyproject.toml': section, 'setup.cfg': section, 'tox.ini': section };
}

/** Tests a base name against the last part of each glob. Compiling globs is slow, so that waits for the first test. */
export function baseNameMatcher(globs: readonly string[]): (name: string) => boolean {
  let matches: ((name: string) => boolean) | undefined;
  return (name) => (matches ??= matcher(globs.map((glob) => path.posix.basename(glob))))(name);
}
