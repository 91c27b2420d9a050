// Not a resolver to build with. It tries every condition and alias, so it finds all that any tool's resolver could.
import fs from 'node:fs';
import path from 'node:path';

import { entriesOf, statAt } from '../../../../lib/fs/lenient.ts';
import { ancestorsOf } from '../../../../lib/fs/paths.ts';
import { isRecord, parsedJson, stringAt, stringsIn, valueAt } from '../../../../lib/unknown.ts';

export interface Resolution {
  /** Each `paths` table, with absolute targets. `baseUrl` and a type root are tables with the key `*`. */
  readonly aliases: readonly Readonly<Record<string, readonly string[]>>[];
  readonly rootDirs: readonly string[];
  readonly suffixes: readonly string[];
  /** The tool reads a script or an asset even where there are types for it. */
  readonly wantsScripts: boolean;
  /** Files that the tool wrote in a copy of the project. They count as present, and are no inputs. */
  readonly written: readonly string[];
}

const TYPED = ['.ts', '.tsx', '.d.ts'];
const UNTYPED = ['.js', '.jsx'];
const FOR_BUNDLERS = ['.mjs', '.cjs', '.mts', '.cts', '.json'];
const SCRIPT = /(?:\.d)?\.([cm]?)[jt]sx?$/;

export const leavesOf = (value: unknown): string[] =>
  typeof value === 'object' && value !== null ? Object.values(value).flatMap(leavesOf) : stringsIn(value);

/** The targets of each key that matches `name`, in a table such as `exports` or `paths`. */
function targetsIn(table: unknown, name: string): string[] {
  return Object.entries(isRecord(table) ? table : {}).flatMap(([key, value]) => {
    if (key === name) return leavesOf(value);
    const [before = '', after] = key.split('*');
    if (after === undefined || !name.startsWith(before) || !name.slice(before.length).endsWith(after)) return [];
    const middle = name.slice(before.length, name.length - after.length);
    return leavesOf(value).map((target) => target.replaceAll('*', () => middle));
  });
}

function exportedBy(manifest: unknown, subpath: string): string[] {
  const exports = valueAt(manifest, 'exports');
  const hasSubpaths = isRecord(exports) && Object.keys(exports).some((key) => key.startsWith('.'));
  return targetsIn(hasSubpaths ? exports : { '.': exports }, subpath === '' ? '.' : `./${subpath}`);
}

/** The files that may hold the types of a path, and then those that may hold its code. */
function variantsOf(file: string): [typed: string[], untyped: string[]] {
  const [extension, format] = SCRIPT.exec(file) ?? [path.extname(file)];
  const stem = file.slice(0, file.length - extension.length);
  const withEach = (base: string, endings: readonly string[]): string[] => endings.map((ending) => base + ending);
  if (format === undefined) {
    const arbitrary = extension === '' ? [] : [`${stem}.d${extension}.ts`];
    return [
      [...arbitrary, ...withEach(file, TYPED)],
      [file, ...withEach(file, UNTYPED)],
    ];
  }
  const [typed, untyped] = format ? [[`.${format}ts`, `.d.${format}ts`], [`.${format}js`]] : [TYPED, UNTYPED];
  return [withEach(stem, typed), withEach(stem, untyped)];
}

export class Resolver {
  /** The manifests and modules that were found. */
  readonly found: Set<string> = new Set();
  /** For each path that was looked for in vain, the first part of it that is missing. */
  readonly missing: Set<string> = new Set();
  readonly #options: Resolution;
  readonly #written: ReadonlySet<string>;
  readonly #kinds = new Map<string, 'file' | 'directory' | 'none'>();
  readonly #listings = new Map<string, Map<string, fs.Dirent>>();
  readonly #manifests = new Map<string, unknown>();
  readonly #scopes = new Map<string, string | undefined>();
  readonly #results = new Map<string, readonly string[]>();

  constructor(options: Resolution) {
    this.#options = options;
    this.#written = new Set(options.written);
    for (const file of options.written) {
      for (const each of ancestorsOf(file)) this.#kinds.set(each, each === file ? 'file' : 'directory');
    }
  }

  /** The files that an import in `directory` may lead to. */
  resolve(specifier: string, directory: string): readonly string[] {
    if (/^(\.\.?(\/|$)|\/(?!\/))/.test(specifier)) return this.#relative(path.resolve(directory, specifier));
    const aliased = this.#once(`alias ${specifier}`, () =>
      this.#options.aliases.flatMap((table) => targetsIn(table, specifier)).flatMap((target) => this.#load(target)),
    );
    return /^\w+:|\s|^\//.test(specifier) ? aliased : [...aliased, ...this.#bare(specifier, directory)];
  }

  /** The directory of the nearest `package.json`, which decides the format of a module. */
  scopeOf(directory: string): string | undefined {
    if (!this.#scopes.has(directory)) {
      const parent = path.dirname(directory);
      const hasManifest = this.manifestIn(directory) !== undefined;
      this.#scopes.set(directory, hasManifest ? directory : parent === directory ? undefined : this.scopeOf(parent));
    }
    return this.#scopes.get(directory);
  }

  manifestIn(directory: string): unknown {
    if (!this.#manifests.has(directory)) {
      const file = path.join(directory, 'package.json');
      const text = this.has(file) && !this.#written.has(file) ? fs.readFileSync(file, 'utf8') : undefined;
      this.#manifests.set(directory, text === undefined ? undefined : (parsedJson(text.trim()) ?? {}));
    }
    return this.#manifests.get(directory);
  }

  /** Whether a file exists. Either answer is recorded. */
  has(file: string): boolean {
    const isFile = this.#kindOf(file) === 'file';
    if (isFile && !this.#written.has(file)) this.found.add(file);
    return isFile;
  }

  #kindOf(file: string): 'file' | 'directory' | 'none' {
    let kind = this.#kinds.get(file);
    if (kind !== undefined) return kind;
    const parent = path.dirname(file);
    const isReachable = file === '/' || this.#kindOf(parent) === 'directory';
    const stats = isReachable && !file.includes('\0') ? this.#entryOf(file, parent) : undefined;
    kind = stats?.isFile() ? 'file' : stats?.isDirectory() ? 'directory' : 'none';
    if (isReachable && !stats) this.missing.add(file);
    this.#kinds.set(file, kind);
    return kind;
  }

  /** Most questions are about installed packages, where one listing answers many. */
  #entryOf(file: string, parent: string): fs.Dirent | fs.Stats | undefined {
    const name = file.slice(parent.length + 1);
    // A file system may find a name in another case or Unicode form, so only a plain one can be ruled out.
    if (!parent.includes('/node_modules') || !/^[\w@.+-]+$/.test(name)) return statAt(file);
    const listing =
      this.#listings.get(parent) ?? new Map(entriesOf(parent).map((entry) => [entry.name.toLowerCase(), entry]));
    this.#listings.set(parent, listing);
    const entry = listing.get(name.toLowerCase());
    if (!entry) return listing.size > 0 ? undefined : statAt(file);
    return entry.name === name && (entry.isFile() || entry.isDirectory()) ? entry : statAt(file);
  }

  #once(key: string, find: () => readonly string[]): readonly string[] {
    let files = this.#results.get(key);
    if (files === undefined) {
      // A manifest can lead back to itself.
      this.#results.set(key, []);
      this.#results.set(key, (files = [...new Set(find())]));
    }
    return files;
  }

  #relative(target: string): readonly string[] {
    const { rootDirs } = this.#options;
    const inside = rootDirs.filter((root) => target.startsWith(`${root}/`)).map((root) => target.slice(root.length));
    return [target, ...inside.flatMap((rest) => rootDirs.map((root) => root + rest))].flatMap((each) =>
      this.#load(each),
    );
  }

  #asFile(target: string): string[] {
    const { suffixes, wantsScripts } = this.#options;
    const [typed, untyped] = variantsOf(target);
    const first = (files: readonly string[]): string[] =>
      suffixes.flatMap(
        (suffix) =>
          files.map((file) => (suffix ? file.replace(SCRIPT, `${suffix}$&`) : file)).find((file) => this.has(file)) ??
          [],
      );
    // A manifest or a reference may name a declaration file that has a source beside it.
    const named = /\.(d\.[cm]?ts|tsx)$/.test(target) && this.has(target) ? [target] : [];
    const types = [...named, ...first(typed)];
    if (types.length > 0 && !wantsScripts) return types;
    if (!wantsScripts) return first(untyped.filter((file) => /\.\w+$/.test(file)));
    const others = SCRIPT.test(target) ? [target] : FOR_BUNDLERS.map((ending) => target + ending);
    return [...types, ...[...untyped, ...others].filter((file) => this.has(file))];
  }

  #load(target: string): readonly string[] {
    return this.#once(target, () => {
      const files = this.#asFile(target);
      if ((files.length > 0 && SCRIPT.test(target)) || this.#kindOf(target) !== 'directory') return files;
      const manifest = this.manifestIn(target);
      const entries = [
        ...['typings', 'types', 'main', 'module'].flatMap((key) => stringAt(manifest, key) ?? []),
        'index',
      ];
      const named = entries.flatMap((entry) => this.#versioned(target, entry));
      return [...files, ...named];
    });
  }

  #versioned(directory: string, subpath: string): string[] {
    const tables = Object.values(Object(valueAt(this.manifestIn(directory), 'typesVersions')));
    const redirected = tables.flatMap((table) => targetsIn(table, path.normalize(subpath)));
    return [...redirected, subpath].flatMap((each) => this.#load(path.resolve(directory, each)));
  }

  #inPackage(link: string, subpath: string): readonly string[] {
    return this.#once(`package ${link} ${subpath}`, () => {
      if (this.#kindOf(link) !== 'directory') return [];
      const manifest = this.manifestIn(link);
      const directory = fs.realpathSync.native(link);
      const exported = exportedBy(manifest, subpath).flatMap((target) => this.#load(path.resolve(directory, target)));
      return [...exported, ...(subpath === '' ? this.#load(directory) : this.#versioned(directory, subpath))];
    });
  }

  #bare(specifier: string, directory: string): readonly string[] {
    const scope = this.scopeOf(directory);
    const manifest = scope === undefined ? undefined : this.manifestIn(scope);
    if (specifier.startsWith('#')) {
      const targets = targetsIn(valueAt(manifest, 'imports'), specifier).filter((target) => !target.startsWith('#'));
      return targets.flatMap((target) => this.resolve(target, scope ?? directory));
    }
    const [, name = '', subpath = ''] = /^((?:@[^/]+\/)?[^/]+)\/?(.*)$/.exec(specifier) ?? [];
    const isOwn = scope !== undefined && stringAt(manifest, 'name') === name && valueAt(manifest, 'exports');
    return [...(isOwn ? this.#inPackage(scope, subpath) : []), ...this.#installed(name, subpath, directory)];
  }

  /** The `node_modules` directories that an import in `directory` searches, nearest first. */
  #storesOf(directory: string): readonly string[] {
    return this.#once(`stores ${directory}`, () => {
      const [store, parent] = [path.join(directory, 'node_modules'), path.dirname(directory)];
      const isStore = path.basename(directory) !== 'node_modules' && this.#kindOf(store) === 'directory';
      return [...(isStore ? [store] : []), ...(parent === directory ? [] : this.#storesOf(parent))];
    });
  }

  #installed(name: string, subpath: string, directory: string): readonly string[] {
    const names = [name, `@types/${name.replace(/^@(.*)\//, '$1__')}`];
    const files: string[] = [];
    for (const store of this.#storesOf(directory)) {
      files.push(...names.flatMap((each) => this.#inPackage(`${store}/${each}`, subpath)));
      if (files.some((file) => /\.[cm]?tsx?$/.test(file))) break;
    }
    return files;
  }
}
