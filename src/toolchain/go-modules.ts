import path from 'node:path';

import { isFile, readText } from '../lib/fs/files.ts';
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

export function directives(file: string, verb: string): string[][] {
  return directivesIn(readText(file) ?? '', verb);
}

function nearest(name: string, directory: string): string | undefined {
  return ancestorsOf(directory)
    .map((ancestor) => path.join(ancestor, name))
    .find(isFile);
}

/** The `go.work` that the go command would use here. */
export function workFile({ cwd, env }: GoContext): string | undefined {
  const chosen = env['GOWORK'];
  if (chosen === 'off') return undefined;
  return chosen && chosen !== 'auto' ? chosen : nearest('go.work', cwd);
}

/** The directories of the modules that the go command builds from source here; absolute. */
export function mainModules(place: GoContext): string[] {
  const work = workFile(place);
  if (work) return directives(work, 'use').map(([directory = '.']) => path.resolve(path.dirname(work), directory));
  const manifest = nearest('go.mod', place.cwd);
  return manifest ? [path.dirname(manifest)] : [];
}

/** The directories, from `cwd`, that each need a `./...` of their own for every package under `cwd` to be named. */
export function memberDirectories(place: GoContext): string[] {
  const modules = mainModules(place);
  const below = modules.filter((directory) => directory !== place.cwd && isInside(place.cwd, directory));
  const owner = nearest('go.mod', place.cwd);
  const isInMember = owner !== undefined && modules.includes(path.dirname(owner));
  const members = below.map((directory) => path.relative(place.cwd, directory));
  return isInMember || members.length === 0 ? ['.', ...members] : members;
}

/** The `go.mod` with a `tool` line for this program, and the package that the line names. */
export function toolDirective(tool: ProgramSpec, place: GoContext): { file: string; name: string } | undefined {
  const withoutMajor = (name: string): string => name.replace(/\/v\d+(?=\/|$)/, '');
  if (tool.goTool === undefined) return undefined;
  const wanted = withoutMajor(tool.goTool);
  return mainModules(place)
    .map((directory) => path.join(directory, 'go.mod'))
    .flatMap((file) => directives(file, 'tool').map(([name = '']) => ({ file, name })))
    .find(({ name }) => withoutMajor(name) === wanted);
}
