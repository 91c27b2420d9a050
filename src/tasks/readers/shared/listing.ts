// Gives a hook's program its files as they are when the check runs, so that a new file counts.
import path from 'node:path';
import vm from 'node:vm';

import { ancestorsOf } from '../../../lib/fs/paths.ts';
import { fromPython } from '../../../lib/python-regex.ts';
import { shellLine } from '../../../lib/text.ts';
import { RUNTIME_DIR } from '../../../model/names.ts';
import type { TaskLine } from '../../task.ts';
import { scalarText } from './values.ts';

/** The files that a hook's patterns take. It is also asked about paths that do not exist. */
export type FileSelection = (files: readonly string[]) => readonly string[];

export const NO_FILES = 'no file matches it';
/** Stands for the files in a command. `ls` drops those that git still tracks after they were deleted. */
export const LISTED_FILES = '$(xargs -0r ls -d -- 2>/dev/null)';

const MAX_GLOBS = 100;
/** No pattern is likely to name this. */
const ANY_NAME = 'q0z';

/** The files that a `files` and an `exclude` pattern leave. It throws for a pattern that JavaScript cannot run. */
export function filesLeftBy(settings: Readonly<Record<string, unknown>>, files: readonly string[]): readonly string[] {
  if (!settings.files && !settings.exclude) return files;
  const [include, exclude] = [settings.files || '', settings.exclude || '^$'].map((pattern) =>
    fromPython(scalarText(pattern) ?? '('),
  );
  let left = files;
  const filter = (): void => {
    left = files.filter((file) => include?.test(file) && !exclude?.test(file));
  };
  // Only a timeout can stop a pattern that backtracks without end.
  vm.runInNewContext('filter()', { filter }, { timeout: 2000 });
  return left;
}

const escaped = (text: string): string => text.replaceAll(/[*?[\\]/g, String.raw`\$&`);
const sampleOf = (glob: string): string => glob.replaceAll(/\\(.)|\*+/g, (_, literal?: string) => literal ?? ANY_NAME);

/** Matches as git's `:(glob)` does. */
function patternOf(glob: string): RegExp {
  const wildcards: Readonly<Record<string, string>> = { '**/': '(.*/)?', '*': '[^/]*' };
  const source = glob.replaceAll(/\\.|\*\*\/|[*$()+.\]^{|}]/g, (token) => wildcards[token] ?? `\\${token.at(-1)}`);
  return new RegExp(`^${source}$`, 's');
}

/** The globs that hold a file, the widest first. */
function globsAround(file: string): string[] {
  const { dir, base, ext } = path.posix.parse(file);
  const breaks = [...base.matchAll(/[._-]/g)].map(({ index }) => index);
  const names = [
    '*',
    ...breaks.toReversed().map((index) => `*${escaped(base.slice(index))}`),
    ...breaks.map((index) => `${escaped(base.slice(0, index + 1))}*${escaped(ext)}`),
    escaped(base),
  ];
  const above = dir === '' ? [] : ancestorsOf(dir).slice(0, -1).toReversed().map(escaped);
  const places = [
    '**/',
    ...above.flatMap((each) => [`**/${path.posix.basename(each)}/**/`, `${each}/**/`]),
    dir === '' ? '' : `${escaped(dir)}/`,
  ];
  return places.flatMap((place) => names.map((name) => place + name));
}

/** Holds all the files in globs that `choose` picks. It stops once they are too many. */
function globsOver(files: readonly string[], choose: (globs: string[], file: string) => string | undefined): string[] {
  const chosen = new Map<string, RegExp>();
  for (const file of files) {
    if (chosen.size > MAX_GLOBS) break;
    if ([...chosen.values()].some((pattern) => pattern.test(file))) continue;
    const glob = choose(globsAround(file), file) ?? escaped(file);
    chosen.set(glob, patternOf(glob));
  }
  return [...chosen.keys()];
}

/** git cannot run a hook's patterns, so each glob is the widest whose made-up sample they treat like the real file. */
function pathspecsOf(wanted: readonly string[], select: FileSelection, files: readonly string[]): string[] {
  const judged = (globs: readonly string[], isTaken: boolean): string[] => {
    const taken = new Set(select(globs.map(sampleOf)));
    return globs.filter((glob) => taken.has(sampleOf(glob)) === isTaken);
  };
  const included = globsOver(wanted, (globs) => judged(globs, true)[0]);
  const [patterns, isWanted] = [included.map(patternOf), new Set(wanted)];
  const unwanted = files.filter((file) => !isWanted.has(file) && patterns.some((pattern) => pattern.test(file)));
  const excluded = globsOver(unwanted, (globs, file) =>
    judged(globs, false).find((glob) => {
      const pattern = patternOf(glob);
      return glob.endsWith(path.posix.extname(file)) && !wanted.some((other) => pattern.test(other));
    }),
  );
  return [...included.map((glob) => `:(glob)${glob}`), ...excluded.map((glob) => `:(glob,exclude)${glob}`)];
}

/**
 * Makes `LISTED_FILES` work in a command. `extensions` are those that the patterns may take, though no file has them
 * yet. The command is not handed to `xargs`, where nothing would see that it installs or rewrites.
 */
export function withListing(
  command: string,
  select: FileSelection,
  files: readonly string[],
  extensions: readonly string[],
): Pick<TaskLine, 'text' | 'notRun'> {
  const text = command.replace(LISTED_FILES, '').trim();
  const matched = select(files);
  if (matched.length === 0) return { text, notRun: NO_FILES };
  const directories = [...new Set(matched.map((file) => path.posix.dirname(file)))];
  const future = directories.flatMap((each) =>
    extensions.map((extension) => path.posix.join(each, `${ANY_NAME}.${extension}`)),
  );
  const specs = pathspecsOf([...matched, ...select(future)], select, files);
  if (specs.length > MAX_GLOBS) return { text, notRun: 'its files cannot be listed by a few globs' };
  const listing = `git ls-files -z --cached --others --exclude-standard -- ${shellLine([...specs, `:!${RUNTIME_DIR}`])}`;
  return { text: String.raw`${listing} | (IFS=$'\n'; set -f; ${command})` };
}

/** Every word of a pattern, since any may be an extension. */
export function wordsInPatterns(patterns: readonly string[]): string[] {
  return [...new Set(patterns.join(' ').match(/[a-z\d]+/gi))];
}
