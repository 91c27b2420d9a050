import path from 'node:path';

import { isInside, relativePath } from '../../../lib/fs/paths.ts';
import type { Reads } from '../../../model/plan.ts';
import { directives, mainModules, memberDirectories, workFile } from '../../../toolchain/go-modules.ts';
import type { Invocation, RunContext, Scope } from '../../adapter.ts';
import { affectedMembers } from '../../shared/members.ts';
import { nonBlankLines } from '../../shared/parsing.ts';
import { MARKDOWN_FILES } from '../../shared/reads.ts';

export const ALL_PACKAGES = './...';
export const GO_PROJECT = ['go.work', 'go.mod'];

/** The value of one of these flags may look like a package pattern. */
const PATH_FLAGS =
  /^--?(c|config|coverpkg|coverprofile|modfile|overlay|outputdir|exec|toolexec|run|skip|bench|filter)$/;

/** A change to one of these files affects how every member is built or linted. */
const GOVERNING = /(^|\/)(go\.(mod|sum|work|work\.sum)|\.golangci\.\w+|staticcheck\.conf)$|(^|\/)vendor\//;

const patternFor = (directory: string): string => (directory === '.' ? ALL_PACKAGES : `./${directory}/...`);

function isPattern(arg: string, index: number, args: readonly string[]): boolean {
  return /^\.\.?(\/|$)|^[^-].*\.\.\.$/.test(arg) && !PATH_FLAGS.test(args[index - 1] ?? '');
}

/** Puts `patterns` in place of `./...`, which is also what no package at all stands for. */
function replaceAll(args: readonly string[], patterns: readonly string[]): string[] {
  const end = args.includes('-args') ? args.indexOf('-args') : args.length;
  const own = args.slice(0, end);
  const named = own.some(isPattern) ? own : [...own, ALL_PACKAGES];
  const spelled = named.flatMap((arg, index) =>
    arg === ALL_PACKAGES && isPattern(arg, index, named) ? patterns : [arg],
  );
  return [...spelled, ...args.slice(end)];
}

/** Under `go.work`, `./...` stops at each module's edge, so it is spelled once for every member. */
export function withMembers(args: readonly string[], scope: Pick<Scope, 'cwd' | 'env'>): string[] {
  return replaceAll(args, memberDirectories(scope).map(patternFor));
}

export function patternsIn(args: readonly string[]): string[] {
  return args.filter(isPattern);
}

export function modulePathOf(directory: string): string {
  return directives(path.join(directory, 'go.mod'), 'module')[0]?.[0] ?? '';
}

const IMPORTS = '{{.Module.Dir}}\t{{join .Imports " "}} {{join .TestImports " "}} {{join .XTestImports " "}}';

/** The directories, from `cwd`, of the changed members and of those that import them. */
export async function affectedDirectories(
  changed: readonly string[],
  context: RunContext,
): Promise<string[] | undefined> {
  const { args, cwd } = context;
  const namesPackages = patternsIn(args).some((pattern) => pattern !== ALL_PACKAGES);
  const modules = mainModules(context).map((directory) => ({ directory, name: modulePathOf(directory) }));
  if (modules.length < 2 || namesPackages || changed.some((file) => GOVERNING.test(file))) return undefined;
  // Build tags can bring in imports that the listing below would not show.
  if (args.some((arg) => /^--?(build-)?tags\b/.test(arg))) return undefined;

  const patterns = modules.map(({ directory }) => `${directory}/...`);
  const listing = await context.capture(['list', '-e', '-f', IMPORTS, ...patterns], { program: 'go' });
  if (listing.exitCode !== 0) return undefined;
  const rows = nonBlankLines(listing.stdout).map((line) => line.split('\t'));
  const members = modules.map(({ directory }) => {
    const required = directives(path.join(directory, 'go.mod'), 'require').map(([name = '']) => name);
    const imported = rows.flatMap(([owner, imports = '']) => (owner === directory ? imports.split(' ') : []));
    const names = [...new Set([...required, ...imported])];
    const used = modules.filter(({ name }) => names.some((each) => each === name || each.startsWith(`${name}/`)));
    return { directory, uses: used.map((each) => each.directory) };
  });
  return affectedMembers(members, changed, cwd)?.map(({ directory }) => relativePath(cwd, directory));
}

export function argsForDirectories(
  directories: readonly string[] | undefined,
  args: readonly string[],
): string[] | 'none' | undefined {
  if (directories === undefined) return undefined;
  return directories.length === 0 ? 'none' : replaceAll(args, directories.map(patternFor));
}

export async function affectedPackages(
  changed: readonly string[],
  context: RunContext,
): Promise<string[] | 'none' | undefined> {
  return argsForDirectories(await affectedDirectories(changed, context), context.args);
}

/** A `use` or `replace` line can lead out of the project, where the cache sees no change. */
function buildsFromOutside(scope: Scope): boolean {
  const modules = mainModules(scope);
  const work = workFile(scope);
  const manifests = [...(work ? [work] : []), ...modules.map((directory) => path.join(directory, 'go.mod'))];
  const replacements = manifests.flatMap((file) =>
    directives(file, 'replace')
      .map((words) => words.at(-1) ?? '')
      .filter((target) => /^\.{0,2}(\/|$)/.test(target))
      .map((target) => path.resolve(path.dirname(file), target)),
  );
  return [...modules, ...replacements].some((directory) => !isInside(scope.root, directory));
}

/** Workspaces above the project, and what `go env -w` writes. */
function settingsFiles({ env }: Scope): string[] {
  const saved = [`${env['XDG_CONFIG_HOME'] || '~/.config'}/go/env`, '~/Library/Application Support/go/env'];
  return [...GO_PROJECT, ...saved, ...[env['GOENV'], env['GOWORK']].flatMap((file) => file || [])];
}

/** These flags make Go read files, or start programs, that no listing of its packages shows. */
export const REDIRECTS_FILES: RegExp = /-(overlay|modfile|toolexec|vettool|pgo)\b/;

/** What steers the compilers and linkers that cgo starts, and the usual wrappers of those. */
const C_VARIABLES = [
  ['CC', 'CXX', 'FC', 'AR', 'GCCGO', 'PKG_CONFIG*', 'SWIG_*', 'SOURCE_DATE_EPOCH'],
  ['CPATH', 'C_INCLUDE_PATH', 'CPLUS_INCLUDE_PATH', 'OBJC_INCLUDE_PATH', 'OBJCPLUS_INCLUDE_PATH'],
  ['LIBRARY_PATH', 'COMPILER_PATH', 'GCC_*', 'CLANG_*', 'CCC_*', 'LD_*', 'LDEMULATION', 'GNUTARGET'],
  ['SDKROOT', 'DEVELOPER_DIR', 'TOOLCHAINS', 'MACOSX_DEPLOYMENT_TARGET', 'IPHONEOS_DEPLOYMENT_TARGET', 'DYLD_*'],
  ['NIX_*', 'CONDA_BUILD_SYSROOT', 'CCACHE_*', 'SCCACHE_*', 'DISTCC_*', 'ZIG_*'],
].flat();

/** For a tool that compiles or type-checks packages. `go:embed` makes the mere presence of an ignored file count. */
export function analyserReads(
  invocation: Invocation,
  more: Pick<Reads, 'env' | 'outside' | 'never'> = {},
): Reads | undefined {
  const redirectsFiles = [...invocation.args, invocation.env['GOFLAGS'] ?? ''].some((arg) => REDIRECTS_FILES.test(arg));
  if (redirectsFiles || buildsFromOutside(invocation)) return undefined;
  return {
    kind: 'analyser',
    never: more.never ?? [MARKDOWN_FILES],
    ignored: [
      '**/*.{go,c,cc,cpp,cxx,m,h,hh,hpp,hxx,f,F,f90,for,s,S,sx,syso,swig,swigcxx,pgo}',
      '**/{go.mod,go.sum,go.work,go.work.sum,modules.txt,staticcheck.conf,.golangci.*}',
    ],
    namesOfIgnored: true,
    env: ['GO*', 'CGO_*', 'XDG_*', ...C_VARIABLES, ...(more.env ?? [])],
    outside: [...settingsFiles(invocation), ...(more.outside ?? [])],
  };
}

export function testReads(scope: Scope): Reads | undefined {
  return buildsFromOutside(scope) ? undefined : { kind: 'code', outside: settingsFiles(scope) };
}
