import path from 'node:path';

import { matcher } from '../../lib/fs/globs.ts';

/** A glob for `stem.json`, `stem.ts` and so on, but not `stem.base.json`. */
export function withAnyExtension(stem: string): string {
  return `${stem}.+([a-zA-Z0-9])`;
}

/** A tool's `sections` in the files that Python's tools share. `name` is a pattern. */
export function pythonSections(name: string): Record<string, RegExp> {
  const section = new RegExp(`^(tool[.:])?${name}([.:]ini_options)?[.:-]`);
  return { 'pyproject.toml': section, 'setup.cfg': section, 'tox.ini': section };
}

/** Tests a base name against the last part of each glob. Compiling a glob is slow, so plain names are only compared. */
export function baseNameMatcher(globs: readonly string[]): (name: string) => boolean {
  const { plain = [], patterns = [] } = Object.groupBy(
    globs.map((glob) => path.posix.basename(glob)),
    (name) => (/^[\w.-]+$/.test(name) ? 'plain' : 'patterns'),
  );
  const matches = matcher(patterns);
  return (name) => plain.includes(name) || matches(name);
}
