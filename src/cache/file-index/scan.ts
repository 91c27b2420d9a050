import fs from 'node:fs';
import path from 'node:path';

import { pathMatcher } from '../../lib/fs/globs.ts';
import { entriesOf, statAt } from '../../lib/fs/lenient.ts';
import { ancestorsOf, isInside, relativePath } from '../../lib/fs/paths.ts';
import { compareText } from '../../lib/text.ts';
import type { Io } from '../../model/io.ts';
import { AGENT_WORKTREES } from '../../model/names.ts';
import type { RunPaths } from '../../project/run-paths.ts';
import { identify, Kind } from './entry.ts';
import { gitFiles } from './git-files.ts';
import { installedIn } from './installed.ts';
import { isLeftover } from './leftovers.ts';
import { type Listing, listingAt } from './listing.ts';

/**
 * How many ignored paths are watched, at one stat each on every run. A directory that exceeds this is not watched, and
 * the checks that can read it always run.
 */
const IGNORED_BUDGET = 10_000;

const PRISMA_CLIENT = '.prisma/client/index.d.ts';

/** The files in `node_modules` that a package manager rewrites on each install, and Prisma's generated client. */
const INSTALL_RECORDS = ['.package-lock.json', '.pnpm/lock.yaml', '.yarn-integrity', '.yarn-state.yml', PRISMA_CLIENT];

export type ScanPaths = Pick<RunPaths, 'root' | 'outDir'>;

/** Node decodes invalid bytes in a name as U+FFFD, and the decoded name then leads to no file. */
const isNotUtf8 = (file: string): boolean => file.includes('\uFFFD') && !statAt(file);

/** Finds every path that a check could read. All paths here are absolute. */
class Scanner {
  readonly found = new Map<string, Kind>();
  readonly #paths: ScanPaths;
  readonly #scanRoot: string;
  /** The files that git lists, and their directories. */
  readonly #listed: ReadonlyMap<string, Kind>;
  readonly #isCacheIgnored: (name: string) => boolean;
  /** Directories that links lead to, still to be walked. */
  readonly #linked = new Set<string>();
  #budget = IGNORED_BUDGET;

  constructor(paths: ScanPaths, scanRoot: string, listed: ReadonlyMap<string, Kind>, cacheIgnore: readonly string[]) {
    this.#paths = paths;
    this.#scanRoot = scanRoot;
    this.#listed = listed;
    this.#isCacheIgnored = pathMatcher(cacheIgnore);
  }

  scan(): void {
    this.#walkListed(this.#scanRoot);
    for (const directory of ancestorsOf(this.#scanRoot).slice(1)) {
      this.#addOuterStore(path.join(directory, 'node_modules'));
      this.#addOuterRules(path.join(directory, '.gitignore'));
    }
    // Only the checkout that holds the other worktrees may have this directory.
    const worktreesParent = path.join(this.#scanRoot, path.dirname(AGENT_WORKTREES));
    if (this.found.get(worktreesParent) === Kind.directory) this.found.set(worktreesParent, Kind.lookout);
    for (const directory of this.#linked) this.#addUnlisted(directory, true, Kind.outside);
  }

  /** A `node_modules` above the checkout counts only if it has a package that the checkout's own does not hide. */
  #addOuterStore(store: string): void {
    const names = installedIn(store).flatMap(({ name }) => (name.startsWith('.') ? [] : [name]));
    const scopes = names.filter((name) => name.startsWith('@'));
    const scoped = scopes.flatMap((scope) => installedIn(`${store}/${scope}`).map(({ name }) => `${scope}/${name}`));
    if ([...names, ...scoped].some((name) => !statAt(`${this.#scanRoot}/node_modules/${name}`))) this.#addStore(store);
    else for (const name of ['', ...scopes]) this.found.set(path.join(store, name), Kind.lookout);
  }

  /** A worktree inside another has a copy of its own `.gitignore` above it, which adds no rule. */
  #addOuterRules(file: string): void {
    const [outer, own] = [file, `${this.#scanRoot}/.gitignore`].map((rules) =>
      identify(rules, Kind.rule, statAt(rules)),
    );
    this.found.set(file, outer === 'absent' || outer === own ? Kind.lookout : Kind.rule);
  }

  #walkListed(directory: string): void {
    this.found.set(directory, Kind.directory);
    for (const entry of entriesOf(directory)) {
      const file = `${directory === '/' ? '' : directory}/${entry.name}`;
      const kind =
        entry.name === 'node_modules' ? undefined : (this.#listed.get(file) ?? this.#listed.get(file.normalize()));
      if (kind === Kind.directory) this.#walkListed(file);
      else if (kind) this.#addFile(file, kind, entry.isSymbolicLink(), this.found);
      else this.#addUnlisted(file, entry.isDirectory(), Kind.ignored);
    }
  }

  #addFile(file: string, kind: Kind, mayBeLink: boolean, into: Map<string, Kind>): void {
    into.set(file, isNotUtf8(file) ? Kind.opaque : kind);
    if (mayBeLink && statAt(file)?.isDirectory()) this.#follow(file);
  }

  /** Watches what a directory link leads to, unless that is inside the scanned tree and so watched already. */
  #follow(link: string): void {
    const target = fs.realpathSync.native(link);
    // Under pnpm, Prisma generates its client beside the real package.
    if (target.endsWith('/node_modules/@prisma/client'))
      this.found.set(path.join(target, '../..', PRISMA_CLIENT), Kind.rule);
    if (isInside(this.#scanRoot, target)) return;
    if (target.includes('/node_modules/')) this.found.set(path.join(target, 'package.json'), Kind.store);
    else this.#linked.add(target);
  }

  /** Adds a path that git does not list, and everything below it, within the budget. */
  #addUnlisted(start: string, startsAsDirectory: boolean, kind: Kind): void {
    const below = new Map<string, Kind>();
    const pending: [file: string, isDirectory: boolean, mayBeLink: boolean][] = [
      [start, startsAsDirectory, !startsAsDirectory],
    ];
    for (const [file, isDirectory, mayBeLink] of pending) {
      if (this.#stopsAt(file, isDirectory)) continue;
      if (startsAsDirectory && below.size >= this.#budget) {
        this.found.set(start, Kind.opaque);
        return;
      }
      if (isDirectory) {
        below.set(file, isNotUtf8(file) ? Kind.opaque : Kind.directory);
        for (const entry of entriesOf(file))
          pending.push([`${file}/${entry.name}`, entry.isDirectory(), entry.isSymbolicLink()]);
      } else this.#addFile(file, kind, mayBeLink, below);
    }
    this.#budget -= below.size;
    for (const [file, found] of below) if (!this.found.has(file)) this.found.set(file, found);
  }

  /** Whether the walk stops at this path. Installed dependencies are recorded here, by their top level only. */
  #stopsAt(file: string, isDirectory: boolean): boolean {
    if (file.endsWith('/node_modules')) {
      this.#addStore(file);
      return true;
    }
    if (isDirectory && fs.existsSync(`${file}/pyvenv.cfg`)) {
      this.#addVirtualEnv(file);
      return true;
    }
    if (file.endsWith('/.git') || file === this.#paths.outDir) return true;
    const name = path.relative(this.#paths.root, file);
    return this.#isCacheIgnored(name) || isLeftover(name, file, isDirectory);
  }

  #addStore(directory: string): void {
    const entries = installedIn(directory);
    // A tool creates `node_modules` for its cache in a package that has no dependencies.
    this.found.set(directory, entries.length > 0 ? Kind.store : Kind.lookout);
    if (entries.length > 0 && directory.endsWith('/node_modules')) {
      for (const record of INSTALL_RECORDS)
        if (statAt(`${directory}/${record}`)) this.found.set(`${directory}/${record}`, Kind.rule);
    }
    for (const entry of entries) {
      const file = `${directory}/${entry.name}`;
      if (entry.name.startsWith('@')) this.#addStore(file);
      else if (entry.isSymbolicLink() && statAt(file)?.isDirectory()) this.#follow(file);
    }
  }

  #addVirtualEnv(directory: string): void {
    this.found.set(`${directory}/pyvenv.cfg`, Kind.rule);
    for (const { name } of entriesOf(`${directory}/lib`))
      this.found.set(`${directory}/lib/${name}/site-packages`, Kind.store);
  }
}

/** Lists every path that the cache watches, relative to the project root and sorted. */
export async function scan(
  paths: ScanPaths,
  io: Pick<Io, 'env' | 'signal'>,
  cacheIgnore: readonly string[],
  listing: Promise<Listing> = listingAt(paths.root, io),
): Promise<[string, Kind][]> {
  const { root } = paths;
  const [{ checkout: scanRoot, own, others }, gitEntries] = await Promise.all([
    listing,
    gitFiles({ env: io.env, signal: io.signal, cwd: root }),
  ]);

  const listed = new Map<string, Kind>(ancestorsOf(root).map((directory) => [directory, Kind.directory]));
  const list = (file: string, kind: Kind): void => {
    if (file.startsWith(`${paths.outDir}/`)) return;
    listed.set(file, kind);
    for (let parent = path.dirname(file); !listed.has(parent); parent = path.dirname(parent))
      listed.set(parent, Kind.directory);
  };
  for (const name of others) list(path.join(scanRoot, name), Kind.outside);
  for (const name of own) list(path.join(root, name), Kind.visible);

  const scanner = new Scanner(paths, scanRoot, listed, cacheIgnore);
  scanner.scan();
  const nameOf = (file: string): string =>
    file.startsWith(`${root}/`) ? file.slice(root.length + 1) : relativePath(root, file);
  const entries = [...new Map([...gitEntries, ...scanner.found])].map(([file, kind]): [string, Kind] => [
    nameOf(file),
    kind,
  ]);
  return entries.toSorted(([left], [right]) => compareText(left, right));
}
