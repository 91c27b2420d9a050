// A new file can join a project by `include` alone. Among the project's own directories the cache's index shows that,
// through `reads.ignored`. Anywhere else, the result depends on the listings.
import fs from 'node:fs';
import path from 'node:path';

import { matcher, pathMatcher } from '../../../../lib/fs/globs.ts';
import { entriesOf, statAt } from '../../../../lib/fs/lenient.ts';
import { isInside } from '../../../../lib/fs/paths.ts';
import type { Scope } from '../../../adapter.ts';
import { asGlob, besideProjectFiles, projectDirectories } from '../../../shared/reads.ts';
import type { TsProject } from './project.ts';

/** The git-ignored files that count wherever the project has files of its own, so their absence needs no record. */
export const BESIDE_SOURCES = '*.{ts,tsx,mts,cts,js,jsx,mjs,cjs,json,jsonc}';

export interface Wildcard {
  /** The directory before the first wildcard; absolute. */
  readonly base: string;
  /** The globs for the directories below it. */
  readonly segments: readonly string[];
  /** A glob for the names of files. */
  readonly name: string;
  readonly exclude: readonly string[];
}

const hasWildcard = (text: string): boolean => /[*?]/.test(text);
const namesFile = (pattern: string): boolean => /[.*?]/.test(path.basename(pattern)) && !statAt(pattern)?.isDirectory();
const escaped = (segment: string): string => segment.split('*').map(asGlob).join('*');

/** The entries of `files` and `include` that name one file. */
export function namedFiles({ files, include }: TsProject): string[] {
  return [...files, ...include.filter((pattern) => !hasWildcard(pattern) && namesFile(pattern))];
}

export function wildcardsOf({ include, exclude, allowsScripts }: TsProject, args: readonly string[]): Wildcard[] {
  const takesScripts = allowsScripts || args.some((arg) => /^--(allow|check)js$/i.test(arg));
  const sources = takesScripts ? '*.{ts,tsx,mts,cts,js,jsx,mjs,cjs}' : '*.{ts,tsx,mts,cts}';
  return include.flatMap((pattern) => {
    if (!hasWildcard(pattern) && namesFile(pattern)) return [];
    const parts = (namesFile(pattern) ? pattern : `${pattern}/**/*`).split('/');
    const at = parts.findIndex(hasWildcard);
    return {
      base: parts.slice(0, at).join('/') || '/',
      segments: parts.slice(at, parts.at(-1) === '**' ? undefined : -1).map(escaped),
      name: pattern.endsWith('.json') ? '*.json' : sources,
      exclude: exclude.map((each) => each.replace(/\/\*\*(\/\*)?$/, '')),
    };
  });
}

/** Whether a wildcard's project excludes a whole directory. A pattern that cannot be read exactly excludes nothing. */
function excluder({ exclude }: Wildcard): (directory: string) => boolean {
  const tests = exclude.map((pattern) => {
    const [above = '', ...below] = pattern.split('/**/');
    const matches = pathMatcher(below.length === 1 && /^[\w.-]+$/.test(below.join()) ? [`**/${below.join()}`] : []);
    return (directory: string): boolean =>
      isInside(pattern, directory) || (isInside(above, directory) && matches(path.relative(above, directory)));
  });
  return (directory) => tests.some((test) => test(directory));
}

/** Whether the cache's index has all that a wildcard can reach. It has nothing in `node_modules`. */
export function isIndexed({ base, segments }: Wildcard, directories: ReadonlySet<string>): boolean {
  return directories.has(base) && !segments.includes('node_modules');
}

function globsOf({ base, segments, name }: Wildcard, root: string): string[] {
  const at = segments.includes('**') ? segments.indexOf('**') : segments.length;
  const head = [asGlob(path.relative(root, base)), ...segments.slice(0, at)].filter(Boolean);
  // `**` skips hidden directories, unless the pattern goes on to name one.
  const namesHidden = segments.slice(at).some((segment) => segment.startsWith('.'));
  const tails = at === segments.length ? [name] : [name, `${namesHidden ? '*' : '[^.]*'}/**/${name}`];
  return tails.map((tail) => [...head, tail].join('/'));
}

/** `reads.ignored` for a tool that loads these projects, and reports the rest of what it loads as it runs. */
export function ignoredReadBy(scope: Scope, projects: readonly TsProject[], args: readonly string[]): string[] {
  const directories = projectDirectories(scope);
  const wildcards = projects.flatMap((each) => wildcardsOf(each, args)).filter((each) => isIndexed(each, directories));
  const reaches = wildcards.map((wildcard) => ({ base: wildcard.base, excludes: excluder(wildcard) }));
  const packages = scope.files
    .filter((file) => file.endsWith('/package.json'))
    .map((file) => path.join(scope.cwd, file, '..'));
  // A name that is excluded at any depth is tried where a build writes: beside the config, and in each package.
  const candidates = [...new Set(wildcards.flatMap(({ exclude }) => exclude))].flatMap((pattern) =>
    pattern.includes('/**/')
      ? [...wildcards.map(({ base }) => base), ...packages].map((directory) =>
          path.join(directory, path.basename(pattern)),
        )
      : pattern,
  );
  const isLeftOut = (directory: string): boolean =>
    reaches.every(
      ({ base, excludes }) => !(isInside(base, directory) || isInside(directory, base)) || excludes(directory),
    );
  const leftOut = [...new Set(candidates)]
    .filter((directory) => isInside(scope.root, directory) && isLeftOut(directory))
    .map((directory) => path.relative(scope.root, directory))
    .filter((name) => name !== '' && name === asGlob(name) && !name.includes('?'));
  return [
    ...new Set(wildcards.flatMap((wildcard) => globsOf(wildcard, scope.root))),
    ...leftOut.map((name) => `!${name}`),
    ...besideProjectFiles(scope, BESIDE_SOURCES),
  ];
}

/** The directories that a wildcard lists, existing or not, and the files that it may find in them. */
export function walk(wildcard: Wildcard): { directories: Set<string>; files: Set<string> } {
  const [directories, files, seen] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const [excludes, isSource] = [excluder(wildcard), matcher([wildcard.name])];
  const visit = (directory: string, segments: readonly string[]): void => {
    const place = `${statAt(directory) ? fs.realpathSync.native(directory) : directory} ${segments.length}`;
    if (seen.has(place) || excludes(directory)) return;
    seen.add(place);
    directories.add(directory);
    const [segment, ...rest] = segments;
    if (segment === '**') visit(directory, rest);
    const matches = matcher(segment === undefined ? [] : [segment]);
    for (const entry of entriesOf(directory)) {
      const file = path.join(directory, entry.name);
      const isSkipped = /^(\.|node_modules$)/.test(entry.name) && segment?.startsWith('*');
      if (!entry.isDirectory() && !(entry.isSymbolicLink() && statAt(file)?.isDirectory())) {
        if (segment === undefined && isSource(entry.name)) files.add(file);
      } else if (!isSkipped && matches(entry.name)) visit(file, segment === '**' ? segments : rest);
    }
  };
  visit(wildcard.base, wildcard.segments);
  return { directories, files };
}
