import path from 'node:path';

import { DISK, type FileSource } from '../lib/fs/file-source.ts';
import { ancestorsOf, isInside } from '../lib/fs/paths.ts';
import { splitLines } from '../lib/text.ts';
import type { Env } from '../model/io.ts';
import type { ProgramSpec } from '../model/program.ts';

export const GO: ProgramSpec = { bin: 'go', mise: ['go'] };

/** GOPRIVATE modules are fetched without the proxy, unless GONOPROXY says otherwise. */
export const GO_OFFLINE = { GOPROXY: 'off', GONOPROXY: 'none' } as const;

interface GoContext {
  readonly cwd: string;
  readonly env: Env;
  /** The default is the disk. */
  readonly source?: FileSource;
}

const TOKEN = /"((?:[^"\\]|\\.)*)"|`([^`]*)`|\/\/.*|[()]|(?:(?!\/\/)[^\s()])+/g;

function wordsOf(line: string): string[] {
  const tokens = [...line.matchAll(TOKEN)].filter(([token]) => !token.startsWith('//'));
  return tokens.map(([token, quoted, raw]) => quoted?.replaceAll(/\\(.)/g, '$1') ?? raw ?? token);
}

/** The arguments of each `verb` line of a `go.mod` or `go.work`, whether it stands alone or in a block. */
export function directivesIn(text: string, verb: string): string[][] {
  const found: string[][] = [];
  let block: string | undefined;
  for (const words of splitLines(text).map(wordsOf)) {
    if (words.length === 0) continue;
    if (words.at(-1) === ')') block = undefined;
    else if (words.at(-1) === '(') block = words[0];
    else if ((block ?? words[0]) === verb) found.push(block === undefined ? words.slice(1) : words);
  }
  return found;
}

export function directives(file: string, verb: string, source: FileSource = DISK): string[][] {
  return directivesIn(source.readText(file) ?? '', verb);
}

function nearest(name: string, { cwd, source = DISK }: GoContext): string | undefined {
  return ancestorsOf(cwd)
    .map((ancestor) => path.join(ancestor, name))
    .find((file) => source.isFile(file));
}

/** The `go.work` that the go command would use here. */
export function workFile(context: GoContext): string | undefined {
  const chosen = context.env['GOWORK'];
  if (chosen === 'off') return undefined;
  return chosen && chosen !== 'auto' ? chosen : nearest('go.work', context);
}

/** The directories of the modules that the go command builds from source here; absolute. */
export function mainModules(context: GoContext): string[] {
  const work = workFile(context);
  if (work)
    return directives(work, 'use', context.source).map(([directory = '.']) =>
      path.resolve(path.dirname(work), directory),
    );
  const manifest = nearest('go.mod', context);
  return manifest ? [path.dirname(manifest)] : [];
}

/** The directories, from `cwd`, that each need a `./...` of their own for every package under `cwd` to be named. */
export function memberDirectories(context: GoContext): string[] {
  const modules = mainModules(context);
  const below = modules.filter((directory) => directory !== context.cwd && isInside(context.cwd, directory));
  const owner = nearest('go.mod', context);
  const isInMember = owner !== undefined && modules.includes(path.dirname(owner));
  const members = below.map((directory) => path.relative(context.cwd, directory));
  return isInMember || members.length === 0 ? ['.', ...members] : members;
}

/** The `go.mod` with a `tool` line for this program, and the package that the line names. */
export function toolDirective(spec: ProgramSpec, context: GoContext): { file: string; name: string } | undefined {
  const withoutMajor = (name: string): string => name.replace(/\/v\d+(?=\/|$)/, '');
  if (spec.goTool === undefined) return undefined;
  const wanted = withoutMajor(spec.goTool);
  return mainModules(context)
    .map((directory) => path.join(directory, 'go.mod'))
    .flatMap((file) => directives(file, 'tool', context.source).map(([name = '']) => ({ file, name })))
    .find(({ name }) => withoutMajor(name) === wanted);
}
