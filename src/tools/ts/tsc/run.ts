import fs from 'node:fs';
import path from 'node:path';

import { isFile } from '../../../lib/fs/files.ts';
import { hasFlag } from '../../../lib/process/arguments.ts';
import { parsedJson, stringsIn, valueAt } from '../../../lib/unknown.ts';
import { UserError } from '../../../model/errors.ts';
import { plugAndPlayFile } from '../../../project/find-upward.ts';
import { checkoutOf } from '../../../project/root.ts';
import type { RunContext } from '../../adapter.ts';
import { copyWithOwnFiles } from './own-files.ts';
import { makeShadow } from './shadow.ts';

export const BUILD_FLAGS: readonly string[] = ['--build', '-b'];
const PROJECT_FLAGS: ReadonlySet<string> = new Set(['--project', '-p']);

/** How a compiler that wraps tsc differs from it. */
interface Compiler {
  /** The files that it may read besides scripts, JSON and Vue's components; absolute. */
  readonly alsoReads?: readonly string[];
  /** Its projects write only to a git-ignored directory, and would not work in a copy. */
  readonly buildsInPlace?: boolean;
}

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

/** A project needs the declarations of those that it references, so a build that must not emit runs in a copy. */
async function build(
  args: readonly string[],
  context: RunContext,
  { alsoReads = [], buildsInPlace }: Compiler,
): Promise<number> {
  // Without --force, build mode trusts timestamps and overlooks changed dependencies.
  const argv = ['--build', '--force', '--pretty', 'false', ...withoutSwitches(args, ...BUILD_FLAGS)];
  const top = checkoutOf(context.root);
  if (!context.readOnly && !args.includes('--noEmit')) return context.exec(argv);
  if (buildsInPlace) return context.exec(argv);
  await makeShadow(top, context.scratchDir, alsoReads);
  const cwd = path.join(context.scratchDir, path.relative(top, context.cwd));
  return context.exec(withoutSwitches(argv, '--noEmit'), { cwd });
}

/** An import can climb out of the repository, where the cache does not look. The build info lists every file read. */
function recordOutsideImports(buildInfo: string, context: RunContext): void {
  const top = checkoutOf(context.root);
  const info = parsedJson(isFile(buildInfo) ? fs.readFileSync(buildInfo, 'utf8') : '');
  for (const name of [valueAt(info, 'fileNames'), valueAt(info, 'program', 'fileNames')].flatMap(stringsIn)) {
    if (!name.startsWith('../') || name.includes('/node_modules/')) continue;
    const file = path.resolve(context.stateDir, name);
    if (!file.startsWith(`${top}/`)) context.dependsOn(file);
  }
}

async function checkEach(args: readonly string[], context: RunContext, { alsoReads = [] }: Compiler): Promise<number> {
  const { projects, rest } = splitProjects(withoutSwitches(args, '--noEmit'));
  const canBeIncremental = !/^[0-3]\./.test(context.version ?? '') && !hasFlag(args, '--tsBuildInfoFile');
  // Older versions refuse `--noEmit` when the config has `emitDeclarationOnly`.
  const onlyDeclarations = Number.parseInt(context.version ?? '') < 7 ? ['--emitDeclarationOnly', 'false'] : [];
  const noEmit = ['--noEmit', ...onlyDeclarations, '--pretty', 'false'];
  const check = async (project: string | undefined, index: number): Promise<number> => {
    const copy = await copyWithOwnFiles(context, project ?? '.', alsoReads);
    if (copy) return context.exec([...noEmit, '-p', copy.project, ...rest], { cwd: copy.cwd });
    const buildInfo = path.join(context.stateDir, `${index}.tsbuildinfo`);
    const state = ['--incremental', '--tsBuildInfoFile', buildInfo];
    const own = [...noEmit, ...(canBeIncremental ? state : [])];
    const exitCode = await context.exec([...own, ...(project === undefined ? [] : ['-p', project]), ...rest]);
    recordOutsideImports(buildInfo, context);
    return exitCode;
  };
  let worst = 0;
  for (const [index, project] of (projects.length > 0 ? projects : [undefined]).entries()) {
    // oxlint-disable-next-line no-await-in-loop -- they write to one artifact
    worst = Math.max(worst, await check(project, index));
  }
  return worst;
}

/** TypeScript 7 cannot open Yarn's archives and would report each import, so this turns that into one clear error. */
function explainingPlugAndPlay(context: RunContext): RunContext {
  if (!(Number.parseInt(context.version ?? '') >= 7 && plugAndPlayFile(context))) return context;
  const exec: RunContext['exec'] = async (args, options) => {
    const { exitCode, stdout, stderr } = await context.capture(args, options);
    if (/error TS(2307: Cannot find module '[^.]|2688|6053)/.test(stdout)) {
      throw new UserError(
        `TypeScript ${context.version} cannot find packages under Yarn Plug'n'Play. Set "nodeLinker: node-modules" in .yarnrc.yml, or use TypeScript 5.`,
      );
    }
    context.print(stdout || (exitCode === 0 ? '' : stderr));
    return exitCode;
  };
  return { ...context, exec };
}

/** Before 5.6, a build does not emit a project that has errors, and skips those that depend on it. */
export const stopsBuildOnError = (version: string): boolean => /^([0-4]|5\.[0-5])\./.test(version);

export async function runTsc(given: RunContext, compiler: Compiler = {}): Promise<number> {
  const context = explainingPlugAndPlay(given);
  const args = withoutSwitches(context.args, '--pretty');
  if (!hasFlag(args, ...BUILD_FLAGS)) return checkEach(args, context, compiler);
  const exitCode = await build(args, context, compiler);
  if (exitCode !== 0 && stopsBuildOnError(context.version ?? '')) {
    context.print('error TS0: Before 5.6, TypeScript skips every project that depends on one with errors.\n');
  }
  return exitCode;
}
