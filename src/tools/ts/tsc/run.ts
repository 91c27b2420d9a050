import path from 'node:path';

import { isInside } from '../../../lib/fs/paths.ts';
import { hasFlag } from '../../../lib/process/arguments.ts';
import { UserError } from '../../../model/errors.ts';
import { plugAndPlayFile } from '../../../project/find-upward.ts';
import { checkoutOf } from '../../../project/root.ts';
import type { RunContext } from '../../adapter.ts';
import { dependOnLoads } from '../shared/loads/depend.ts';
import { readTsProject } from '../shared/loads/project.ts';
import { BUILD_FLAGS, runsMappers, splitProjects, tsconfigsOf, withoutSwitches } from './arguments.ts';
import { type CompilerListing, parseListing } from './listing.ts';
import { copyWithOwnFiles } from './own-files.ts';
import { makeShadow } from './shadow.ts';

/** How a compiler that wraps or extends tsc differs from it. */
interface Compiler {
  /** The files that it may read besides scripts, JSON and Vue's components; absolute. */
  readonly alsoReads?: readonly string[];
  /** Its projects write only to a git-ignored directory, and would not work in a copy. */
  readonly buildsInPlace?: boolean;
}

interface CompilerRun extends CompilerListing {
  readonly exitCode: number;
}

/**
 * The versions whose incremental mode agrees with a fresh run in our tests. Earlier ones pass after a `declare global`
 * block is removed, or `isolatedModules` is turned on.
 */
const SOUND_INCREMENTAL = /^7\.1\.\d+$/;

/** A build prints each project's errors as it goes, and an exception then has the exit code of errors. */
export function hasCrashed(stderr: string): boolean {
  return /^\s+at .*\/(typescript|@volar|@vue)\/.*:\d+:\d+\)?$|^FATAL ERROR: /m.test(stderr);
}

/** TypeScript 7 cannot open Yarn's archives and would report each import, so this turns that into one clear error. */
function assertFindsPackages(context: RunContext, diagnostics: string): void {
  const lacksPackage = /error TS(2307: Cannot find module '[^.]|2688|6053)/.test(diagnostics);
  if (lacksPackage && Number.parseInt(context.version ?? '') >= 7 && plugAndPlayFile(context)) {
    throw new UserError(
      `TypeScript ${context.version} cannot find packages under Yarn Plug'n'Play. Set "nodeLinker: node-modules" in .yarnrc.yml, or use TypeScript 5.`,
    );
  }
}

/** Runs tsc once, in the project or in a copy of its checkout, and prints all but the listing. */
async function compile(context: RunContext, args: readonly string[], shadow?: string): Promise<CompilerRun> {
  if (shadow !== undefined && context.isObserved) context.neverReplay('it ran in a copy of the project');
  const top = checkoutOf(context.root);
  const cwd = path.join(shadow ?? top, path.relative(top, context.cwd));
  const { exitCode, stdout, stderr } = await context.capture([...args, '--listFiles'], { cwd });
  const listing = parseListing(stdout, (file) =>
    shadow !== undefined && isInside(shadow, file) ? path.join(top, path.relative(shadow, file)) : file,
  );
  assertFindsPackages(context, listing.diagnostics);
  const isCrash = hasCrashed(stderr);
  context.print(listing.diagnostics + (isCrash || (exitCode !== 0 && listing.diagnostics === '') ? stderr : ''));
  if (isCrash) throw new UserError('the compiler crashed before it checked every type');
  return { ...listing, exitCode };
}

/** A project needs the declarations of those that it references, so a build that must not emit runs in a copy. */
async function build(
  args: readonly string[],
  context: RunContext,
  { alsoReads = [], buildsInPlace }: Compiler,
): Promise<CompilerRun> {
  // Without --force, build mode trusts timestamps and overlooks changed dependencies.
  const own = ['--build', '--force', '--pretty', 'false', '--listEmittedFiles'];
  const argv = [...own, ...withoutSwitches(args, ...BUILD_FLAGS)];
  if (buildsInPlace || (!context.readOnly && !args.includes('--noEmit'))) {
    const built = await compile(context, argv);
    // The result stands only while its output does.
    for (const file of built.written) if (!file.endsWith('.tsbuildinfo')) context.dependsOn(file);
    return { ...built, written: [] };
  }
  await makeShadow(checkoutOf(context.root), context.scratchDir, alsoReads);
  return compile(context, withoutSwitches(argv, '--noEmit'), context.scratchDir);
}

/** A config may turn incremental mode on, so where that is not to be trusted, tsc gets a file that is always new. */
function incrementalFlags(context: RunContext, index: number, { alsoReads }: Compiler): string[] {
  const version = context.version ?? '';
  if (/^[0-3]\./.test(version)) return [];
  const isSound = SOUND_INCREMENTAL.test(version) && alsoReads === undefined;
  const buildInfo = path.join(isSound ? context.stateDir : context.scratchDir, `${index}.tsbuildinfo`);
  const thorough = isSound ? ['--assumeChangesOnlyAffectDirectDependencies', 'false'] : [];
  return ['--incremental', '--tsBuildInfoFile', buildInfo, ...thorough];
}

async function checkEach(args: readonly string[], context: RunContext, compiler: Compiler): Promise<CompilerRun[]> {
  const { projects, rest } = splitProjects(withoutSwitches(args, '--noEmit'));
  // Older versions refuse `--noEmit` when the config has `emitDeclarationOnly`.
  const onlyDeclarations = Number.parseInt(context.version ?? '') < 7 ? ['--emitDeclarationOnly', 'false'] : [];
  const noEmit = ['--noEmit', ...onlyDeclarations, '--pretty', 'false'];
  const check = async (project: string | undefined, index: number): Promise<CompilerRun> => {
    const copy = await copyWithOwnFiles(context, project ?? '.', compiler.alsoReads ?? []);
    if (copy) return compile(context, [...noEmit, '-p', copy.project, ...rest], copy.shadow);
    const named = project === undefined ? [] : ['-p', project];
    return compile(context, [...noEmit, ...named, ...rest, ...incrementalFlags(context, index, compiler)]);
  };
  const compilations: CompilerRun[] = [];
  for (const [index, project] of (projects.length > 0 ? projects : [undefined]).entries()) {
    // oxlint-disable-next-line no-await-in-loop -- they write to one artifact
    compilations.push(await check(project, index));
  }
  return compilations;
}

/** Before 5.6, a build does not emit a project that has errors, and skips those that depend on it. */
export const stopsBuildOnError = (version: string): boolean => /^([0-4]|5\.[0-5])\./.test(version);

export async function runTsc(context: RunContext, given: Compiler = {}): Promise<number> {
  const args = withoutSwitches(context.args, '--pretty');
  const mapped = runsMappers(args) ? { alsoReads: context.files.map((file) => path.join(context.cwd, file)) } : {};
  const compiler = { ...mapped, ...given };
  const isBuild = hasFlag(args, ...BUILD_FLAGS);
  const compilations = isBuild ? [await build(args, context, compiler)] : await checkEach(args, context, compiler);
  for (const file of compilations.flatMap(({ missing }) => missing)) context.dependsOn(file);
  dependOnLoads(context, {
    projects: tsconfigsOf(args, context.cwd).map(readTsProject),
    sources: compilations.flatMap(({ read }) => read),
    written: compilations.flatMap(({ written }) => written),
    reach: ['listed'],
  });
  const exitCode = Math.max(...compilations.map((each) => each.exitCode));
  if (isBuild && exitCode !== 0 && stopsBuildOnError(context.version ?? '')) {
    context.print('error TS0: Before 5.6, TypeScript skips every project that depends on one with errors.\n');
  }
  return exitCode;
}
