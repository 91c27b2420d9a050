import path from 'node:path';

import * as z from 'zod/mini';

import { digestOfData } from '../../../lib/digest.ts';
import { stampOf } from '../../../lib/fs/lenient.ts';
import { isInside } from '../../../lib/fs/paths.ts';
import { StateFile } from '../../../lib/fs/state-file.ts';
import { flagValue } from '../../../lib/process/arguments.ts';
import { VERSION } from '../../../model/build.ts';
import { mainModules, workFile } from '../../../toolchain/go-modules.ts';
import type { RunContext } from '../../adapter.ts';
import { parseJson } from '../../shared/parsing.ts';
import { directoriesUnder, outlineOf } from './outline.ts';

const GO_FILES = ['GoFiles', 'CgoFiles'];
const C_FILES = ['CgoFiles', 'SwigFiles', 'SwigCXXFiles'];
const OTHER_FILES = ['SFiles', 'SysoFiles', 'HFiles'];
const FILE_FIELDS = [...new Set([...GO_FILES, ...C_FILES, ...OTHER_FILES])];

const Names = z.optional(z.array(z.string()));
const Listed = z.object({
  ImportPath: z.string(),
  Dir: z.string(),
  Name: z.string(),
  Standard: z.optional(z.boolean()),
  DepOnly: z.optional(z.boolean()),
  ForTest: z.optional(z.string()),
  Module: z.optional(z.object({ GoMod: z.optional(z.string()) })),
  Imports: Names,
  ...Object.fromEntries(FILE_FIELDS.map((field) => [field, Names])),
});

/** A package outside the standard library. One that is compiled again for a test is named like `a [a.test]`. */
export interface GoPackage {
  readonly name: string;
  readonly directory: string;
  /** Absolute, as `manifest` is. */
  readonly files: readonly string[];
  readonly manifest: string | undefined;
  readonly imports: readonly string[];
  readonly usesC: boolean;
  /** The patterns name it. */
  readonly isNamed: boolean;
  /** It is the program that Go generates to run a package's tests, and is named like `a.test`. */
  readonly isTestMain: boolean;
}

const Settings = z.looseObject({ GOFLAGS: z.string(), GOROOT: z.string(), GOMODCACHE: z.string(), CC: z.string() });
/** These too choose a package's files, and a version manager or `go env -w` can change them. */
const SELECTORS = ['GOVERSION', 'GOOS', 'GOARCH', 'GOAMD64', 'GOARM64', 'GOEXPERIMENT', 'CGO_ENABLED', 'GO111MODULE'];

export interface PackageListing {
  readonly settings: Readonly<Record<'GOFLAGS' | 'GOROOT' | 'GOMODCACHE' | 'CC', string>>;
  readonly packages: readonly GoPackage[];
}

function packageOf(listed: z.infer<typeof Listed>): GoPackage {
  const { ImportPath: name, Dir: directory, ...fields } = listed;
  const filesIn = (wanted: readonly string[]): string[] =>
    Object.entries(fields).flatMap(([field, value]) => (wanted.includes(field) && Array.isArray(value) ? value : []));
  // Its one file is in Go's cache, so it is named in full.
  const isTestMain =
    listed.Name === 'main' && name.endsWith('.test') && filesIn(GO_FILES).every((file) => path.isAbsolute(file));
  return {
    name,
    directory,
    files: isTestMain ? [] : filesIn(FILE_FIELDS).map((file) => path.resolve(directory, file)),
    manifest: listed.Module?.GoMod,
    imports: listed.Imports ?? [],
    usesC: filesIn(C_FILES).length > 0,
    isNamed: !listed.DepOnly && !listed.ForTest && !isTestMain,
    isTestMain,
  };
}

async function askGo(context: RunContext, args: readonly string[]): Promise<GoPackage[] | undefined> {
  const fields = `-json=${Object.keys(Listed.shape).join(',')}`;
  const list = ['list', '-deps', '-test', '-buildvcs=false', fields, ...args];
  const { exitCode, stdout } = await context.capture(list, { program: 'go' });
  if (exitCode !== 0) return undefined;
  const records = stdout.split(/^(?=\{)/m).filter(Boolean);
  return records
    .map((record) => parseJson(record, Listed))
    .filter(({ Standard }) => !Standard)
    .map(packageOf);
}

async function settingsOf(context: RunContext): Promise<PackageListing['settings'] | undefined> {
  const names = [...Object.keys(Settings.shape), ...SELECTORS];
  const { exitCode, stdout } = await context.capture(['env', '-json', ...names], { program: 'go' });
  return exitCode === 0 ? parseJson(stdout, Settings) : undefined;
}

/** The flags among `args` that choose which files and modules are built, as `go list` takes them. */
export function loadingFlags(args: readonly string[]): string[] {
  const valued = ['tags', 'mod'].flatMap((name) => {
    const value = flagValue(args, `-${name}`, `--${name}`);
    return value === undefined ? [] : [`-${name}=${value}`];
  });
  return [...valued, ...args.filter((arg) => /^--?(race|msan|asan)(=|$)/.test(arg))];
}

/** All that a listing depends on, given the packages of the last one. */
function stateOf(context: RunContext, patterns: readonly string[], last: PackageListing | undefined): unknown[] {
  const packages = last?.packages ?? [];
  const searched = patterns
    .filter((pattern) => pattern.includes('...'))
    .flatMap((pattern) => directoriesUnder(path.resolve(context.cwd, pattern.replace(/[^/]*\.\.\..*/, ''))));
  const directories = [...new Set([...searched, ...packages.map(({ directory }) => directory)])];
  const work = workFile(context);
  const roots = [...mainModules(context), ...(work ? [path.dirname(work)] : [])];
  const manifests = new Set([
    ...roots.flatMap((root) => ['go.mod', 'go.sum', 'vendor/modules.txt'].map((name) => path.join(root, name))),
    ...(work ? [work, `${work}.sum`] : []),
  ]);
  const isDownloaded = (file: string): boolean => last !== undefined && isInside(last.settings.GOMODCACHE, file);
  const others = packages.flatMap(({ directory, files, manifest = '' }) => {
    if (isDownloaded(directory)) return files;
    return manifests.has(manifest) || manifest === '' ? [] : [manifest];
  });
  return [
    [...manifests, ...others].map((file) => [file, stampOf(file)]),
    directories.filter((directory) => !isDownloaded(directory)).flatMap(outlineOf),
  ];
}

/**
 * The packages that `patterns` name, their tests, and all that those import. `undefined` when one cannot be loaded.
 * Go takes as long to list them as to run a small test, so the answer is kept until an import may have changed.
 */
export async function listPackages(
  context: RunContext,
  flags: readonly string[],
  patterns: readonly string[],
): Promise<PackageListing | undefined> {
  const file = new StateFile<PackageListing & { readonly key: string }>({
    path: path.join(context.stateDir, 'packages.json'),
    version: VERSION,
    isIntact: ({ settings, packages }) => Settings.safeParse(settings).success && Array.isArray(packages),
  });
  const stored = file.read();
  // The state is read before Go lists anything, so that an edit made meanwhile changes the next run's key.
  const [settings, state] = await Promise.all([
    settingsOf(context),
    Promise.resolve().then(() => stateOf(context, patterns, stored)),
  ]);
  if (!settings) return undefined;
  const key = digestOfData(context.cwd, settings, flags, patterns, state);
  if (stored?.key === key) return stored;
  const packages = await askGo(context, [...flags, ...patterns]);
  // Only a relative pattern says where a new package could appear.
  const isBounded = patterns.every((pattern) => pattern.startsWith('.')) && mainModules(context).length > 0;
  if (packages && isBounded) file.write({ key, settings, packages });
  return packages && { settings, packages };
}
