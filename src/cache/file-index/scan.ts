import fs from 'node:fs';
import path from 'node:path';

import { pathMatcher } from '../../lib/fs/globs.ts';
import { entriesOf, statAt } from '../../lib/fs/lenient.ts';
import { ancestorsOf, isInside, relativePath } from '../../lib/fs/paths.ts';
import { compareText } from '../../lib/text.ts';
import type { Io } from '../../model/io.ts';
import { listFiles } from '../../project/list-files.ts';
import { findGitRoot } from '../../project/root.ts';
import type { RunPaths } from '../../project/run-paths.ts';
import { Kind, STORE_LEFTOVERS } from './entry.ts';
import { gitFiles } from './git-files.ts';
import { isLeftover } from './leftovers.ts';

/** Each costs a stat on every run. A directory that goes past this is not watched, and its readers always run. */
const IGNORED_BUDGET = 10_000;

const PRISMA_CLIENT = '.prisma/client/index.d.ts';

/** What the package managers rewrite on an install, and the one generator that writes among packages. */
const INSTALL_RECORDS = ['.package-lock.json', '.pnpm/lock.yaml', '.yarn-integrity', '.yarn-state.yml', PRISMA_CLIENT];

export type ScanPaths = Pick<RunPaths, 'root' | 'outDir'>;

/** Finds every path that a check could read. All paths here are absolute. */
class Scanner {
  readonly found = new Map<string, Kind>();
  readonly #place: ScanPaths;
  readonly #top: string;
  readonly #listed: ReadonlyMap<string, Kind>;
  readonly #isCacheIgnored: (name: string) => boolean;
  /** Directories that links lead to, still to be walked. */
  readonly #linked = new Set<string>();
  #budget = IGNORED_BUDGET;

  constructor(place: ScanPaths, top: string, listed: ReadonlyMap<string, Kind>, cacheIgnore: readonly string[]) {
    this.#place = place;
    this.#top = top;
    this.#listed = listed;
    this.#isCacheIgnored = pathMatcher(cacheIgnore);
  }

  scan(): void {
    this.#walkListed(this.#top);
    for (const directory of ancestorsOf(this.#top).slice(1)) {
      this.#addStore(path.join(directory, 'node_modules'));
      this.found.set(path.join(directory, '.gitignore'), Kind.rule);
    }
    for (const directory of this.#linked) this.#addUnlisted(directory, true, Kind.outside);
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
    into.set(file, file.includes('\uFFFD') && !statAt(file) ? Kind.opaque : kind);
    if (mayBeLink && statAt(file)?.isDirectory()) this.#follow(file);
  }

  /** A link within the tree leads to what is watched anyway. */
  #follow(link: string): void {
    const target = fs.realpathSync.native(link);
    // Under pnpm it is generated beside the real package.
    if (target.endsWith('/node_modules/@prisma/client'))
      this.found.set(path.join(target, '../..', PRISMA_CLIENT), Kind.rule);
    if (!target.includes('/node_modules/')) {
      if (!isInside(this.#top, target)) this.#linked.add(target);
    } else if (!isInside(this.#top, target)) this.found.set(path.join(target, 'package.json'), Kind.store);
  }

  #addUnlisted(start: string, startsAsDirectory: boolean, kind: Kind): void {
    const below = new Map<string, Kind>();
    const pending: [file: string, isDirectory: boolean, mayBeLink: boolean][] = [
      [start, startsAsDirectory, !startsAsDirectory],
    ];
    for (const [file, isDirectory, mayBeLink] of pending) {
      if (this.#isSetAside(file, isDirectory)) continue;
      if (startsAsDirectory && below.size >= this.#budget) {
        this.found.set(start, Kind.opaque);
        return;
      }
      if (isDirectory) {
        below.set(file, file.includes('\uFFFD') && !statAt(file) ? Kind.opaque : Kind.directory);
        for (const entry of entriesOf(file))
          pending.push([`${file}/${entry.name}`, entry.isDirectory(), entry.isSymbolicLink()]);
      } else this.#addFile(file, kind, mayBeLink, below);
    }
    this.#budget -= below.size;
    for (const [file, found] of below) if (!this.found.has(file)) this.found.set(file, found);
  }

  #isSetAside(file: string, isDirectory: boolean): boolean {
    const name = path.relative(this.#place.root, file);
    if (file.endsWith('/node_modules')) this.#addStore(file);
    else if (isDirectory && fs.existsSync(`${file}/pyvenv.cfg`)) this.#addVirtualEnv(file);
    else
      return (
        file.endsWith('/.git') ||
        file === this.#place.outDir ||
        this.#isCacheIgnored(name) ||
        isLeftover(name, file, isDirectory)
      );
    return true;
  }

  #addStore(directory: string): void {
    this.found.set(directory, Kind.store);
    const entries = entriesOf(directory).filter(({ name }) => !STORE_LEFTOVERS.test(name));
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

/** A project below the git root can import from the rest of its repository. A home directory under git is no such thing. */
function topOf(root: string, { env }: Pick<Io, 'env'>): string {
  const gitRoot = findGitRoot(root);
  return gitRoot === undefined || gitRoot === env['HOME'] ? root : gitRoot;
}

/** Every path that the cache watches, from the project root, sorted. */
export async function scan(
  place: ScanPaths,
  io: Pick<Io, 'env' | 'signal'>,
  cacheIgnore: readonly string[],
): Promise<[string, Kind][]> {
  const { root } = place;
  const top = topOf(root, io);
  const context = { env: io.env, signal: io.signal };
  const [own, others, ofGit] = await Promise.all([
    listFiles({ ...context, cwd: root }),
    top === root ? [] : listFiles({ ...context, cwd: top }),
    gitFiles({ ...context, cwd: root }),
  ]);

  const listed = new Map<string, Kind>(ancestorsOf(root).map((directory) => [directory, Kind.directory]));
  const list = (file: string, kind: Kind): void => {
    if (file.startsWith(`${place.outDir}/`)) return;
    listed.set(file, kind);
    for (let parent = path.dirname(file); !listed.has(parent); parent = path.dirname(parent))
      listed.set(parent, Kind.directory);
  };
  for (const name of others) list(path.join(top, name), Kind.outside);
  for (const name of own) list(path.join(root, name), Kind.visible);

  const scanner = new Scanner(place, top, listed, cacheIgnore);
  scanner.scan();
  const nameOf = (file: string): string =>
    file.startsWith(`${root}/`) ? file.slice(root.length + 1) : relativePath(root, file);
  const entries = [...new Map([...ofGit, ...scanner.found])].map(([file, kind]): [string, Kind] => [
    nameOf(file),
    kind,
  ]);
  return entries.toSorted(([left], [right]) => compareText(left, right));
}
