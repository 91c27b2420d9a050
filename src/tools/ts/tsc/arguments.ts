import path from 'node:path';

import { isFile } from '../../../lib/fs/files.ts';
import { ancestorsOf } from '../../../lib/fs/paths.ts';
import { hasFlag } from '../../../lib/process/arguments.ts';
import { projectsFrom } from '../shared/tsconfig-files.ts';

export const BUILD_FLAGS: readonly string[] = ['--build', '-b'];
const PROJECT_FLAGS: ReadonlySet<string> = new Set(['--project', '-p']);

/** The tsconfigs that `args` name, and the other arguments. tsc takes one at a time; we take any number. */
export function splitProjects(args: readonly string[]): { projects: string[]; rest: string[] } {
  const isProject = (index: number): boolean => PROJECT_FLAGS.has(args[index - 1] ?? '');
  return {
    projects: args.filter((_, index) => isProject(index)),
    rest: args.filter((arg, index) => !isProject(index) && !PROJECT_FLAGS.has(arg)),
  };
}

/** Removes these switches, and the `true` or `false` that tsc lets follow each. */
export function withoutSwitches(args: readonly string[], ...switches: readonly string[]): string[] {
  const isValue = (arg: string, index: number): boolean =>
    /^(true|false)$/.test(arg) && switches.includes(args[index - 1] ?? '');
  return args.filter((arg, index) => !switches.includes(arg) && !isValue(arg, index));
}

/** A build emits unless it is told not to. */
export function withoutOutput(args: readonly string[]): readonly string[] {
  return hasFlag(args, ...BUILD_FLAGS) && !hasFlag(args, '--noEmit') ? [...args, '--noEmit'] : args;
}

export const isSourceFile = (arg: string): boolean => /\.[cm]?[jt]sx?$/.test(arg);

/** The absolute paths of the tsconfigs that a call compiles. A call that names source files reads none. */
export function tsconfigsOf(args: readonly string[], cwd: string): string[] {
  const resolve = (name: string): string =>
    path.resolve(cwd, name, name.endsWith('.json') || isFile(path.resolve(cwd, name)) ? '' : 'tsconfig.json');
  if (hasFlag(args, ...BUILD_FLAGS)) {
    const named = args.filter((arg) => !/^(-|(true|false)$)/.test(arg));
    return (named.length > 0 ? named : ['.']).flatMap((name) => [...projectsFrom(resolve(name))]);
  }
  const { projects } = splitProjects(args.flatMap((arg) => /^(--project|-p)=(.*)/.exec(arg)?.slice(1) ?? arg));
  if (projects.length > 0) return projects.map(resolve);
  return args.some(isSourceFile) ? [] : [ancestorsOf(cwd).map(resolve).find(isFile) ?? resolve('.')];
}

/** With this flag tsc starts the content mappers of its config, which can make a source of any file. */
export function runsMappers(args: readonly string[]): boolean {
  return args.some((arg) => /^--runExternalCode$/i.test(arg));
}
