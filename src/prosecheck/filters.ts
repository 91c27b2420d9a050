import path from 'node:path';

import ignore from 'ignore';

import { readText } from '../lib/fs/files.ts';
import { pathMatcher } from '../lib/fs/globs.ts';
import { OUT_DIR } from '../model/names.ts';
import { PROSECHECK_DIR } from './paths.ts';
import { isRulesFile } from './rules/load.ts';
import type { Rule } from './rules/rule.ts';
import type { Settings } from './settings.ts';

type Filter = (file: string) => boolean;

function gitignoreFilter(patterns: string | readonly string[], directory: string = ''): Filter {
  const list = ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
  return (file) => file.startsWith(directory) && list.ignores(file.slice(directory.length));
}

/** Matches the files whose changes trigger no rule. Our own outputs always match, or a run would outdate itself. */
export function ignoreFilter(root: string, { globalIgnore, additionalIgnore }: Settings): Filter {
  const fromFiles = additionalIgnore.map((configured) => {
    const file = path.posix.normalize(configured);
    return gitignoreFilter(readText(path.resolve(root, file)) ?? '', file.slice(0, file.lastIndexOf('/') + 1));
  });
  const filters = [
    gitignoreFilter([`${PROSECHECK_DIR}/`, `/${OUT_DIR}/`]),
    gitignoreFilter(globalIgnore),
    ...fromFiles,
  ];
  return (file) => filters.some((filter) => filter(file));
}

/** Patterns count from the rule's directory or from the root, and one without a slash matches at any depth. */
function inclusionFilter(patterns: readonly string[], directory: string): Filter {
  const matches = pathMatcher(patterns.map((pattern) => (/\/./.test(pattern) ? pattern : `**/${pattern}`)));
  return (file) => matches(file.slice(directory.length)) || matches(file);
}

/** The files that a rule governs. Rule files are in no scope, so rewording one rule leaves the others alone. */
export function scopeFilter({ directory, inclusions = [] }: Rule): Filter {
  const wanted = inclusions.filter((pattern) => !pattern.startsWith('!'));
  const isWanted = wanted.length === 0 ? () => true : inclusionFilter(wanted, directory);
  const unwanted = inclusions.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1));
  const isUnwanted = inclusionFilter(unwanted, directory);
  return (file) => {
    // Git names a submodule as one file, which stands for everything in it.
    if (directory.startsWith(`${file.replace(/\/$/, '')}/`)) return true;
    return file.startsWith(directory) && !isRulesFile(file) && isWanted(file) && !isUnwanted(file);
  };
}
