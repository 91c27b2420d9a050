import path from 'node:path';

import { meaningfulLines } from '../../lib/formats/ini.ts';
import { readText } from '../../lib/fs/files.ts';
import { matcher } from '../../lib/fs/globs.ts';
import { RUNTIME_DIR } from '../../model/names.ts';
import { findGitRoot } from '../../project/root.ts';
import type { Invocation } from '../adapter.ts';
import { asGlob } from './reads.ts';

const PLAIN_RULE = /^\/?[\w.@-]+(\/[\w.@-]+)*\/?$/;

/**
 * Globs, from the root, for what a tool that obeys `.gitignore` never walks into. A rule counts only if it is a plain
 * path that no other rule may take back, and no argument may name.
 */
export function hiddenDirectories({ root, cwd, files, args }: Invocation): string[] {
  if (
    findGitRoot(cwd) === undefined ||
    args.some((arg) => /^--(no-ignore|vcs-)|[*?]/.test(arg) && !arg.startsWith('--ignore-pattern'))
  )
    return [];
  // The runtime's own rules take back only its tarball and its launcher, but would seem to take back any name.
  const rules = files
    .filter((file) => /(^|\/)\.(git)?ignore$/.test(file) && file !== `${RUNTIME_DIR}/.gitignore`)
    .flatMap((file) =>
      meaningfulLines(readText(path.join(cwd, file)) ?? '').map((line) => ({ file, rule: line.trimEnd() })),
    );
  const takenBack = rules.filter(({ rule }) => rule.startsWith('!')).map(({ rule }) => path.basename(rule.slice(1)));
  const isTakenBack = matcher(takenBack.filter(Boolean));
  return rules.flatMap(({ file, rule }) => {
    const [name, home] = [path.basename(rule), path.relative(root, path.join(cwd, path.dirname(file)))];
    const isNamed = args.some((arg) => !arg.startsWith('-') && arg.split('/').includes(name));
    const isPlain = PLAIN_RULE.test(rule) && !/^\.+$/.test(name) && home === asGlob(home);
    if (!file.endsWith('.gitignore') || !isPlain || isNamed || isTakenBack(name)) return [];
    const pattern = rule.replace(/\/$/, '');
    return path.join(home, pattern.includes('/') ? '.' : '**', pattern);
  });
}

/** Entries for `reads.ignored` that leave those directories out, except any on a path that the tool's settings name. */
export function notInHiddenDirectories(invocation: Invocation, named: readonly string[] = []): string[] {
  const args = named.map((file) => `./${file.replaceAll(/[*?]/g, '')}`);
  return hiddenDirectories({ ...invocation, args }).map((glob) => `!${glob}`);
}
