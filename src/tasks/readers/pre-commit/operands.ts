import path from 'node:path';

import { ancestorsOf } from '../../../lib/fs/paths.ts';
import { shellWord } from '../../../lib/text.ts';
import { fieldsOf, textsOf } from '../shared/values.ts';
import type { HookProgram } from './programs.ts';

const MAX_PATHS = 20;

/** The extensions of those file types of pre-commit whose name is not the only one. */
const TYPES = new Map([
  ['python', 'py'],
  ['jupyter', 'ipynb'],
  ['cython', 'pyx'],
  ['javascript', 'js mjs cjs'],
  ['ts', 'ts mts cts'],
  ['markdown', 'md markdown'],
  ['yaml', 'yml yaml'],
  ['shell', 'sh bash bats'],
  ['bash', 'bash sh'],
  ['rust', 'rs'],
  ['ruby', 'rb'],
  ['terraform', 'tf tfvars'],
]);

const extensionOf = (file: string): string => path.posix.extname(file).slice(1);

export const extensionsOfType = (type: string): string[] => fieldsOf(TYPES.get(type) ?? type);

function hasType(file: string, type: string): boolean {
  return /^(file|text|(non-)?executable)$/.test(type) || extensionsOfType(type).includes(extensionOf(file));
}

export function filesOfTypes(hook: Readonly<Record<string, unknown>>, files: readonly string[]): string[] {
  const [all, any, none] = [textsOf(hook.types), textsOf(hook.types_or), textsOf(hook.exclude_types)];
  return files.filter((file) => {
    const has = (type: string): boolean => hasType(file, type);
    return (
      all.every(has) && (any.length === 0 || any.some(has)) && !none.some((type) => type !== 'executable' && has(type))
    );
  });
}

/** The fewest files and directories that hold all of `wanted`, and no other of `candidates`. */
function cover(wanted: readonly string[], candidates: readonly string[]): string[] {
  const chosen = new Set(wanted);
  const mixed = new Set(candidates.filter((file) => !chosen.has(file)).flatMap(ancestorsOf));
  return [...new Set(wanted.map((file) => ancestorsOf(file).findLast((entry) => !mixed.has(entry)) ?? file))];
}

function commonDirectory(files: readonly string[]): string {
  return (
    ancestorsOf(path.posix.dirname(files[0] ?? '.')).find((directory) =>
      files.every((file) => file.startsWith(`${directory}/`)),
    ) ?? '.'
  );
}

const operand = (file: string): string => shellWord(file.startsWith('-') ? `./${file}` : file);

/** Covers each extension apart. `globOf` gives the operand for all of one extension under a directory. */
function byExtension(
  wanted: readonly string[],
  files: readonly string[],
  globOf: (directory: string, extension: string) => string,
): string[] {
  return [...Map.groupBy(wanted, extensionOf)].flatMap(([extension, group]) => {
    if (extension === '') return group.map(operand);
    const chosen = new Set(group);
    const entries = cover(
      group,
      files.filter((file) => extensionOf(file) === extension),
    );
    return entries.map((entry) =>
      chosen.has(entry) ? operand(entry) : globOf(entry === '.' ? '' : `${entry}/`, extension),
    );
  });
}

/** For a known tool that must be given files. git lists them, since not every shell has `**`. */
function listedFiles(wanted: readonly string[], files: readonly string[]): string[] {
  const listing = (specs: readonly string[]): string[] => [
    `$(git ls-files --cached --others --exclude-standard -- ${specs.join(' ')})`,
  ];
  const globs = [...new Set(wanted.map((file) => `${path.posix.dirname(file)}/*${path.posix.extname(file)}`))];
  const reached = files.filter(
    (file) => globs.length <= MAX_PATHS && globs.includes(`${path.posix.dirname(file)}/*${path.posix.extname(file)}`),
  );
  if (reached.length === wanted.length && globs.every((glob) => /^[\w./-]+\*\.\w+$/.test(glob))) return globs;
  if (wanted.length <= MAX_PATHS) return wanted.map(operand);
  const specs = byExtension(wanted, files, (directory, extension) => shellWord(`${directory}*.${extension}`));
  return listing(specs.length <= MAX_PATHS ? specs : [operand(commonDirectory(wanted))]);
}

/** The operands, quoted for a shell, with which a known tool checks the files that pre-commit would give it. */
export function operandsFor(
  program: HookProgram | undefined,
  matched: readonly string[],
  files: readonly string[],
): string[] {
  if (program?.finds === undefined) return listedFiles(matched, files);
  const extensions = fieldsOf(program.finds);
  const isFound = (file: string): boolean => program.finds === '*' || extensions.includes(extensionOf(file));
  const wanted = matched.some(isFound) ? matched.filter(isFound) : matched;
  const paths = cover(wanted, files.filter(isFound)).map(operand);
  const globs = program.takesGlobs
    ? byExtension(wanted, files, (directory, extension) => shellWord(`${directory}**/*.${extension}`))
    : paths;
  // markdownlint-cli2 would read every file of a directory as Markdown.
  const fewest = globs.length < paths.length || extensions[0] === 'md' ? globs : paths;
  return fewest.length <= MAX_PATHS ? fewest : [operand(commonDirectory(wanted))];
}
