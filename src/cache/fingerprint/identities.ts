import path from 'node:path';

import { digestOf, digestOfData } from '../../lib/digest.ts';
import { entriesOf, isLink, statAt } from '../../lib/fs/lenient.ts';
import { ancestorsOf } from '../../lib/fs/paths.ts';
import type { Env } from '../../model/io.ts';
import { AGENT_WORKTREES, OUT_DIR } from '../../model/names.ts';
import type { GlobSearch } from '../../model/observation.ts';
import { Kind } from '../file-index/entry.ts';
import { installedIn } from '../file-index/installed.ts';
import type { Difference, Tree } from '../file-index/tree.ts';
import type { FileIdentities } from './file-identities.ts';
import { absolutePath, type Checkout, type Input, InputKind, isContent, isInstalled, portableName } from './inputs.ts';

/** A shell changes these as it goes. */
const SHELL_STATE = /^(_|OLDPWD|SHLVL)$/;

/** Every checkout has some of these, and they come and go as tools run. */
const BOOKKEEPING = new Set(['.git', OUT_DIR]);

/** No import leads to a test or a story, though it shares its module's name. */
const COMPANION = /\.(test|spec|stories|bench)(-d)?\./;

const isImportable = (name: string, kind: string | undefined): boolean =>
  (kind === Kind.visible || kind === Kind.outside) && !COMPANION.test(name);

const stemOf = (name: string): string => /^\.?[^.]*/.exec(name)?.[0] ?? name;

/** The name by which an import finds a file: that of its directory, if the file is an index or a manifest. */
export function importNameOf(name: string): string {
  const stem = stemOf(name.slice(name.lastIndexOf('/') + 1));
  return stem === 'index' || stem === 'package' ? stemOf(path.basename(path.dirname(name))) : stem;
}

/** Gives the identity that each input has while the project is as one tree has it. */
export class Identities {
  readonly tree: Tree;
  readonly #checkout: Checkout;
  readonly #files: FileIdentities;
  readonly #salt: string;
  readonly #known = new Map<Input, string>();
  readonly #verified: Uint8Array;
  readonly #directories = new Map<string, boolean>();
  readonly #listings = new Map<string, Map<string, string[]>>();
  #above: string[] | undefined;
  #namesakes: Map<string, string> | undefined;

  /** The `salt` keeps the digest of a variable from giving its value away. */
  constructor(checkout: Checkout, tree: Tree, files: FileIdentities, salt: string) {
    this.tree = tree;
    this.#checkout = checkout;
    this.#files = files;
    this.#salt = salt;
    this.#verified = new Uint8Array(files.count);
  }

  /** Runs the searches among `inputs`. It must come before `of`, which cannot wait for them. */
  async prepare(inputs: Iterable<Input>): Promise<void> {
    for (const input of inputs) {
      if (input[0] !== InputKind.glob || this.#known.has(input)) continue;
      const { cwd, include, exclude }: GlobSearch = JSON.parse(input.slice(1));
      const { globby } = await import('globby');
      const ignore = [...exclude, ...[...BOOKKEEPING, AGENT_WORKTREES].map((name) => `**/${name}/**`)];
      const options = {
        cwd: absolutePath(this.#checkout, cwd),
        ignore,
        dot: true,
        expandDirectories: false,
        suppressErrors: true,
      };
      this.#known.set(input, digestOfData((await globby(include, options)).toSorted()));
    }
  }

  of(input: Input, environment: Env): string {
    if (input[0] === InputKind.variable) return this.#ofVariables(input.slice(1), environment);
    const identity = this.#known.get(input) ?? this.#identify(input[0], input.slice(1));
    this.#known.set(input, identity);
    return identity;
  }

  /**
   * For a path outside the tree that has this identity: the index by which `areAsSaved` can confirm that. A package's
   * directories seldom change, so one of them vouches for all the paths that are merely there, or not there.
   */
  indexOf(input: Input, identity: string): number | undefined {
    const isListing = input[0] === InputKind.listing;
    if (!(isContent(input) || isListing || input[0] === InputKind.presence) || this.of(input, {}) !== identity)
      return undefined;
    const file = absolutePath(this.#checkout, input.slice(1));
    if (isContent(input) && !/^(absent|directory|special)$/.test(identity)) return this.#files.indexOf(file);
    const directory = isListing && identity !== 'absent' ? file : this.#deciderOf(file);
    return directory !== undefined && isInstalled(directory) ? this.#files.indexOfDirectory(directory) : undefined;
  }

  /** The directory whose entries decide whether a path is there. There is none if a link does. */
  #deciderOf(file: string): string | undefined {
    const directory = path.dirname(file);
    if (this.#directories.get(directory) === undefined)
      this.#directories.set(directory, statAt(directory)?.isDirectory() ?? false);
    if (isLink(file) || directory === file) return undefined;
    return this.#directories.get(directory) ? directory : this.#deciderOf(directory);
  }

  areAsSaved(indexes: readonly number[]): boolean {
    return this.#files.areAsSaved(indexes, this.#verified);
  }

  /** Whether the input cannot change unless the tree does. */
  isInTree(input: Input): boolean {
    const name = input.slice(1);
    const isDirectory = (directory: string): boolean => this.kindOf(directory) === Kind.directory;
    switch (input[0]) {
      case InputKind.glob:
        return !this.tree.header.kinds.includes(Kind.opaque) && isDirectory(JSON.parse(name).cwd);
      case InputKind.namesakes:
        return (
          !name.startsWith('/') && (isDirectory(path.dirname(name)) || !this.tree.header.kinds.includes(Kind.opaque))
        );
      case InputKind.listing:
        return isDirectory(name);
      case InputKind.content:
      case InputKind.module:
      case InputKind.presence:
        if (this.#idInTree(name) !== undefined || isDirectory(name)) return true;
        return this.#isAbsentFromTree(input);
      default:
        return false;
    }
  }

  /** For a search or a resolution: tells which added or removed paths could change what it finds. */
  async candidateTest(input: Input): Promise<(difference: Difference) => boolean> {
    if (input[0] === InputKind.namesakes)
      return ({ name, kind }) => isImportable(name, kind) && importNameOf(name) === importNameOf(input.slice(1));
    const { cwd, include, exclude }: GlobSearch = JSON.parse(input.slice(1));
    const { matcher } = await import('../../lib/fs/globs.ts');
    const [isIncluded, isExcluded] = [include, exclude].map((globs) =>
      matcher(globs.filter((glob) => !glob.startsWith('!'))),
    );
    return ({ name }) => isIncluded?.(path.relative(cwd, name)) === true && !isExcluded?.(path.relative(cwd, name));
  }

  #isAbsentFromTree(input: Input): boolean {
    const file = absolutePath(this.#checkout, input.slice(1));
    const directory = this.of(input, {}) === 'absent' ? this.#deciderOf(file) : undefined;
    const name = directory === undefined ? '/' : portableName(this.#checkout, directory);
    const kind = this.tree.header.kinds[this.#indexOf(name)];
    return kind === Kind.directory || (kind === Kind.store && !/\/node_modules\/\./.test(file));
  }

  kindOf(name: string): string | undefined {
    return this.tree.header.kinds[this.#indexOf(name)];
  }

  #indexOf(name: string): number {
    const { names } = this.tree;
    let [low, high] = [0, isInstalled(name) ? 0 : names.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((names[middle] ?? '') < name) low = middle + 1;
      else high = middle;
    }
    return names[low] === name ? low : -1;
  }

  #idInTree(name: string): string | undefined {
    const index = this.#indexOf(name);
    const kind = this.tree.header.kinds[index];
    return kind === Kind.visible || kind === Kind.ignored || kind === Kind.outside ? this.tree.ids[index] : undefined;
  }

  #identify(kind: string | undefined, name: string): string {
    if (kind === InputKind.above) return this.#ofAncestors(name);
    const file = absolutePath(this.#checkout, name);
    switch (kind) {
      case InputKind.content:
      case InputKind.module:
        return this.#idInTree(name) ?? this.#files.of(file);
      case InputKind.presence: {
        const stats = statAt(file);
        return stats ? (stats.isDirectory() ? 'directory' : 'file') : 'absent';
      }
      case InputKind.listing:
        return statAt(file) ? digestOfData([...this.#listingOf(file).values()].flat()) : 'absent';
      case InputKind.namesakes:
        return this.#ofNamesakes(name, file);
      case InputKind.location:
        return digestOf(this.#checkout.top);
      default:
        throw new Error(`${kind}${name} has no identity`);
    }
  }

  /** A directory's entries in order, by their stems. */
  #listingOf(directory: string): Map<string, string[]> {
    const isStore = directory.endsWith('/node_modules');
    const list = (): string[] =>
      (isStore ? installedIn(directory) : entriesOf(directory))
        .filter(({ name }) => !BOOKKEEPING.has(name))
        .map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name));
    const listing =
      this.#listings.get(directory) ?? Map.groupBy(list().toSorted(), (name) => stemOf(name.replace('/', '')));
    this.#listings.set(directory, listing);
    return listing;
  }

  /**
   * An alias, a list of roots or a folder of mocks can lead an import anywhere in the project. Of the files that git
   * ignores, only those beside the path count, or every build would look like a new candidate.
   */
  #ofNamesakes(name: string, file: string): string {
    const { names, header } = this.tree;
    const isCandidate = (each: string, index: number): boolean => isImportable(each, header.kinds[index]);
    this.#namesakes ??= new Map(
      [...Map.groupBy(names.filter(isCandidate), importNameOf)].map(([stem, files]) => [stem, digestOfData(files)]),
    );
    // No import names the checkout's own directory, which each worktree calls something else.
    const isIndex = stemOf(path.basename(file)) === 'index' && path.dirname(file) !== this.#checkout.top;
    const beside = (isIndex ? [file, path.dirname(file)] : [file]).map((each) =>
      this.#listingOf(path.dirname(each))
        .get(stemOf(path.basename(each)))
        ?.filter((entry) => !COMPANION.test(entry)),
    );
    return digestOfData(this.#namesakes.get(importNameOf(name)), beside);
  }

  /** A worktree may lie inside another. A file up there that equals the project's own tells a tool nothing new. */
  #ofAncestors(name: string): string {
    this.#above ??= ancestorsOf(path.dirname(this.#checkout.top)).map((directory) =>
      directory === '/' ? '' : directory,
    );
    const found = this.#above
      .map((directory) => this.#files.of(`${directory}/${name}`))
      .filter((identity) => identity !== 'absent');
    const own = found.length > 0 ? this.#files.of(path.join(this.#checkout.top, name)) : undefined;
    return found.filter((identity) => identity !== own).join() || 'absent';
  }

  #ofVariables(pattern: string, environment: Env): string {
    const matches = (name: string): boolean => name.startsWith(pattern.slice(0, -1)) && !SHELL_STATE.test(name);
    const names = pattern.endsWith('*') ? Object.keys(environment).filter(matches).toSorted() : [pattern];
    const entries = names.flatMap((name) =>
      Object.hasOwn(environment, name) ? [name, environment[name]?.replaceAll(this.#checkout.top, '\0')] : [],
    );
    return entries.length === 0 ? 'absent' : digestOfData(this.#salt, entries);
  }
}
