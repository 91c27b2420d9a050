import path from 'node:path';

import { realPath } from '../../../../lib/fs/files.ts';
import { matcher } from '../../../../lib/fs/globs.ts';
import { ancestorsOf } from '../../../../lib/fs/paths.ts';
import { isRecord, stringsIn, valueAt } from '../../../../lib/unknown.ts';
import type { RunContext } from '../../../adapter.ts';
import { tryReadConfig } from '../../../shared/config-reader.ts';
import { ImportMemo } from '../../../shared/import-memo.ts';
import { projectDirectories } from '../../../shared/reads.ts';
import { BESIDE_SOURCES, isIndexed, namedFiles, walk, wildcardsOf } from './includes.ts';
import type { TsProject } from './project.ts';
import { leavesOf, Resolver } from './resolver.ts';
import { specifiersIn } from './specifiers.ts';

/** How far a tool goes from its sources. */
type Reach =
  /** They are the compiler's own list of all that it read. */
  | 'listed'
  /** Through all that the projects include, and the declarations of each import. */
  | 'types'
  /** Through the declarations of each import, or its code where there are none. */
  | 'imported types'
  /** Through the code of each import. */
  | 'scripts'
  /** It only resolves each import, and the entry points of each manifest. */
  | 'entries';

/** What a tool loads. Every path is absolute. */
export interface Loads {
  readonly projects: readonly TsProject[];
  readonly sources: readonly string[];
  readonly reach: readonly Reach[];
  /** It does not follow `import()` in a package's code. */
  readonly skipsLazyImports?: true;
  /** Manifests, of whose dependencies it reads the manifests too. */
  readonly manifests?: readonly string[];
  /** JSON configs, whose `extends` and `plugins` it follows. */
  readonly configs?: readonly string[];
  /** Files that it wrote in a copy of the project, by their paths in the project. */
  readonly written?: readonly string[];
}

export const MAY_IMPORT: RegExp = /\.([cm]?[jt]sx?|vue|svelte|astro)$/;
const TYPESCRIPT = /\.[cm]?tsx?$/;
const PACKAGE_DECLARATION = /\/node_modules\/.*\.d\.[cm]?ts$/;
const IN_PACKAGE = /^(?!.*\/node_modules(\/@[^/]+)?$).*\/node_modules\//;
const IN_STORE = /^(.*?)\/node_modules(\/@[^/]+)?(\/[^./][^/]*)?$/;
const DEPENDENCY_KEYS = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];

function followImports(
  context: RunContext,
  resolver: Resolver,
  starts: Iterable<string>,
  { reach, skipsLazyImports }: Loads,
): Set<string> {
  const specifiers = new ImportMemo(context.stateDir, (text, file) => specifiersIn(text, file, skipsLazyImports));
  const isFollowed = (file: string): boolean =>
    reach.includes('scripts') || reach.includes('imported types')
      ? MAY_IMPORT.test(file)
      : reach.includes('types') && (file.includes('/node_modules/') ? TYPESCRIPT : MAY_IMPORT).test(file);
  const loaded = new Set(starts);
  for (const file of loaded) {
    const directory = path.dirname(file);
    resolver.scopeOf(directory);
    // TypeScript's own libraries are large, and import nothing.
    if (!MAY_IMPORT.test(file) || /\/(typescript[^/]*)\/lib\/lib\.[\w.]*d\.ts$/.test(file)) continue;
    for (const specifier of specifiers.of(file)) {
      const targets = resolver.resolve(specifier, directory).filter(isFollowed);
      // Only a type checker reads a package's declarations, and from there it goes on to other declarations.
      const typed = PACKAGE_DECLARATION.test(file) ? targets.filter((target) => TYPESCRIPT.test(target)) : [];
      for (const target of typed.length > 0 ? typed : targets) loaded.add(target);
    }
  }
  specifiers.save();
  return loaded;
}

function followConfigs(resolver: Resolver, starts: readonly string[]): void {
  const configs = new Set(starts);
  for (const file of configs) {
    const config = resolver.has(file) && /\.jsonc?$/.test(file) ? tryReadConfig(file) : undefined;
    const plugins = stringsIn(valueAt(config, 'plugins')).filter((name) => name.endsWith('.grit'));
    for (const name of [...stringsIn(valueAt(config, 'extends')), ...plugins].filter((each) => each !== '//')) {
      const directory = path.dirname(file);
      for (const target of [path.resolve(directory, name), ...resolver.resolve(name, directory)]) configs.add(target);
    }
  }
}

function readDependencyManifests(resolver: Resolver, manifest: string): void {
  const directory = path.dirname(manifest);
  const tables = DEPENDENCY_KEYS.map((key) => valueAt(resolver.manifestIn(directory), key)).filter(isRecord);
  for (const name of tables.flatMap((table) => Object.keys(table))) {
    ancestorsOf(directory).find((each) => resolver.has(path.join(each, 'node_modules', name, 'package.json')));
  }
}

function findEntryPoints(resolver: Resolver, manifest: string): void {
  const directory = path.dirname(manifest);
  const fields = ['main', 'module', 'types', 'bin', 'exports'].map((key) =>
    valueAt(resolver.manifestIn(directory), key),
  );
  for (const entry of leavesOf(fields)) resolver.has(path.resolve(directory, entry));
}

/** Reports what the cache's index does not cover. In a package, one listing stands for all that a directory lacks. */
function report(
  context: RunContext,
  directories: ReadonlySet<string>,
  found: Iterable<string>,
  missing: Iterable<string>,
): void {
  const own = new Set(context.files.map((file) => path.join(context.cwd, file)));
  const isBesideSources = matcher([BESIDE_SOURCES]);
  const above = new Set(ancestorsOf(context.cwd).map((directory) => directory.replace(/^\/$/, '')));
  const inputs = new Set([...found].filter((file) => !own.has(file)));
  for (const file of missing) {
    const [parent, owner] = [path.dirname(file), IN_STORE.exec(file)?.[1]];
    if (owner !== undefined && (directories.has(owner) || above.has(owner))) continue;
    if (directories.has(parent) && isBesideSources(path.basename(file))) continue;
    inputs.add(IN_PACKAGE.test(parent) ? parent : file);
  }
  for (const input of inputs) context.dependsOn(input);
}

/** The files that the projects start from. The listings that the cache's index lacks are reported on the way. */
function rootsOf(context: RunContext, directories: ReadonlySet<string>, resolver: Resolver, loads: Loads): string[] {
  const isListed = loads.reach.includes('listed');
  return loads.projects.flatMap((project) => {
    for (const root of project.typeRoots) context.dependsOn(root);
    const included = wildcardsOf(project, context.args).flatMap((wildcard) => {
      const isCovered = isIndexed(wildcard, directories);
      if (isCovered && isListed) return [];
      const reached = walk(wildcard);
      if (!isCovered) for (const directory of reached.directories) context.dependsOn(directory);
      return [...reached.files];
    });
    const implied = project.implied.flatMap((name) => resolver.resolve(name, project.directory));
    const named = namedFiles(project).filter((file) => resolver.has(file));
    return isListed ? [] : [...included, ...named, ...implied.map(realPath)];
  });
}

/**
 * Makes a result depend on what a tool loads beyond the project's own files, and on the places where a new file would
 * change that. The tool's `reads.ignored` must cover `BESIDE_SOURCES`, and `ignoredReadBy` if it loads types.
 */
export function dependOnLoads(context: RunContext, loads: Loads): void {
  if (!context.useCache) return;
  const { projects, reach, written = [] } = loads;
  const hasTypes = reach.includes('listed') || reach.includes('types');
  const resolver = new Resolver({
    aliases: projects.flatMap(({ aliases }) => aliases),
    rootDirs: [...new Set(projects.flatMap(({ rootDirs }) => rootDirs))],
    suffixes: [...new Set(['', ...projects.flatMap(({ suffixes }) => suffixes)])],
    wantsScripts: reach.includes('scripts') || reach.includes('entries'),
    written,
  });
  const directories = projectDirectories(context);
  for (const file of projects.flatMap(({ configs }) => configs)) resolver.has(file);
  for (const manifest of loads.manifests ?? []) readDependencyManifests(resolver, manifest);
  if (reach.includes('entries')) for (const manifest of loads.manifests ?? []) findEntryPoints(resolver, manifest);
  followConfigs(resolver, loads.configs ?? []);
  const starts = [...loads.sources, ...(hasTypes ? rootsOf(context, directories, resolver, loads) : [])];
  const outputs = new Set(written);
  const loaded = reach.length > 0 ? [...followImports(context, resolver, starts, loads)] : [];
  const inputs = loaded.filter((file) => !outputs.has(file));
  // The index has the files of a linked directory under other names, which no `include` matches.
  const linked = [...new Set(inputs.map((file) => path.dirname(file)))].filter(
    (directory) => !directories.has(directory) && !IN_PACKAGE.test(directory) && realPath(directory) !== directory,
  );
  report(context, directories, [...inputs, ...resolver.found, ...linked.map(realPath)], resolver.missing);
}
