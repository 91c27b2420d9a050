// Python's tools know nothing of git, and most apply their own excludes only while they walk a directory. So they
// are not given a list of files. They walk, and are kept out of what git ignores.
import path from 'node:path';

import picomatch from 'picomatch';

import { splitArgs } from '../../../lib/process/operands.ts';
import { UserError } from '../../../model/errors.ts';
import type { Invocation, RunContext, Scope } from '../../adapter.ts';
import { withArgs } from '../../shared/arguments.ts';
import { asOperand } from '../../shared/reads.ts';

/** One argument can be only so long. */
const MAX_PATHS_IN_PATTERN = 1000;

function directoriesOf(files: readonly string[]): Set<string> {
  const directories = new Set<string>();
  for (const file of files) {
    for (let at = path.posix.dirname(file); !directories.has(at); at = path.posix.dirname(at)) directories.add(at);
  }
  return directories;
}

/** The directories and Python files that a walk from `cwd` would meet and that are not the check's. Directories come first. */
export function outOfScope({ cwd, files, source }: Scope): string[] {
  const directories = directoriesOf(files);
  const known = new Set([...files, ...directories]);
  const others = [...directories]
    .flatMap((directory) => source.list(path.join(cwd, directory)).map((name) => path.posix.join(directory, name)))
    .filter((entry) => !known.has(entry) && !/(^|\/)(__pycache__|\.git)$/.test(entry));
  return [
    ...others.filter((entry) => source.isDirectory(path.join(cwd, entry))),
    ...others.filter((entry) => /\.(pyi?|ipynb)$/.test(entry)),
  ];
}

/** A Python regular expression, plain or verbose, for these paths and all that is under them. */
export function anyPathOf(paths: readonly string[]): string {
  const escaped = paths.slice(0, MAX_PATHS_IN_PATTERN).map((each) => each.replaceAll(/[\s#$()*+.?[\\\]^{|}]/g, '\\$&'));
  return `(${escaped.join('|')})(/|$)`;
}

export interface Walk {
  /** The tool's flags that take no separate value. */
  readonly switches: RegExp;
  /** Matches the files that the tool checks. */
  readonly sources: RegExp;
  /** The names and globs of the directories that its settings exclude. */
  excluded(invocation: Invocation): readonly string[];
}

/**
 * The check's flags, then the fewest paths that cover its sources and hold nothing out of scope. `undefined` when
 * there is no such path. A directory among the arguments narrows them, and any other operand stays.
 */
export function argsInScope(walk: Walk, invocation: Invocation): string[] | undefined {
  const { flags, operands } = splitArgs(invocation.args, walk.switches);
  const sources = invocation.files.filter((file) => walk.sources.test(file));
  const directories = directoriesOf(sources);
  const children = Map.groupBy([...directories, ...sources].filter((entry) => entry !== '.').toSorted(), (entry) =>
    path.posix.dirname(entry),
  );
  const mixed = directoriesOf(outOfScope(invocation));
  const normalize = (name: string): string => path.posix.normalize(name).replace(/\/$/, '');
  const globs = walk.excluded(invocation).map(normalize).filter(Boolean);
  const matches = picomatch(globs, { dot: true, bash: true });
  const cover = (entry: string): string[] => {
    if (!mixed.has(entry) || !directories.has(entry)) return [entry];
    // The tool does not see this directory, so it cannot exclude it.
    const isExcluded = entry !== '.' && [entry, `./${entry}`, path.posix.basename(entry)].some((name) => matches(name));
    return isExcluded ? [] : (children.get(entry) ?? []).flatMap(cover);
  };
  const paths = (operands.length > 0 ? operands.map(normalize) : ['.']).flatMap(cover);
  const isEmpty = paths.length === 0 || (sources.length === 0 && paths.includes('.'));
  return isEmpty ? undefined : [...flags, ...paths.map(asOperand)];
}

export function noSources(tool: string): UserError {
  return new UserError(`${tool} found no Python file to check. Correct its config, or set the check to false.`);
}

/** `argv`, with the paths in scope in place of the check's own. */
export function argvInScope(tool: string, walk: Walk, context: RunContext, argv: readonly string[]): string[] {
  const args = argsInScope(walk, context);
  if (!args) throw noSources(tool);
  return withArgs(argv, context, args);
}
