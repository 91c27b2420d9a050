import fs from 'node:fs';
import path from 'node:path';

import { isDirectory, isFile, realPath } from '../lib/fs/files.ts';
import { ancestorsWithin, isInside } from '../lib/fs/paths.ts';
import { UserError } from '../model/errors.ts';
import type { Io } from '../model/io.ts';
import { CONFIG_FILE, OUT_DIR, STATE_DIR } from '../model/names.ts';
import { checkoutOf, findRoot } from './root.ts';

/** How a reviewer checks a repository that is not theirs. Paths are from `cwd`. */
export interface ReviewerOptions {
  /** Where the results go, in place of `.check/`. */
  readonly out?: string;
  /** A config to use in place of the repository's. */
  readonly config?: string;
  /** A config that fills only the slots that are empty. */
  readonly defaults?: string;
  /** A `mise.toml` whose versions win over the repository's pins. */
  readonly pins?: string;
  /** Check the targets that `init` would propose. */
  readonly discover?: boolean;
  /** Start nothing that the checkout supplies. */
  readonly staticOnly?: boolean;
}

/** Where a command reads its project from, and where results go. Every path is absolute. */
export interface RunPaths {
  readonly root: string;
  readonly outDir: string;
  readonly stateDir: string;
  readonly configFile: string;
  readonly defaultsFile: string | undefined;
  readonly pinsFile: string | undefined;
  readonly discover: boolean;
  readonly staticOnly: boolean;
  /** A reviewer's run writes nothing in the repository, and neither trusts nor fills the cache. */
  readonly isReviewer: boolean;
}

/** A checkout could plant a link where the results go, and so have them overwrite files elsewhere. */
function assertNoLinks(outDir: string, checkout: string): void {
  if (!isInside(checkout, outDir)) return;
  const entries = (): fs.Dirent[] =>
    isDirectory(outDir) ? fs.readdirSync(outDir, { recursive: true, withFileTypes: true }) : [];
  const directories = ancestorsWithin(checkout, outDir);
  const isLink = (file: string): boolean => fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
  const link =
    directories.find(isLink) ??
    entries()
      .map(({ parentPath, name }) => path.join(parentPath, name))
      .find(isLink);
  if (link !== undefined) throw new UserError(`${link} is a link. Pass --out with a directory outside the checkout.`);
}

export function resolveRunPaths({ cwd, env }: Pick<Io, 'cwd' | 'env'>, options: ReviewerOptions = {}): RunPaths {
  const pathFor = (name: 'out' | 'config' | 'defaults' | 'pins'): string | undefined => {
    const value = options[name] ?? env[`CHECKRIDE_${name.toUpperCase()}`];
    if (options[name] === '') throw new UserError(`--${name} needs a path.`);
    if (!value) return undefined;
    const absolute = realPath(path.resolve(cwd, value));
    if (name !== 'out' && !isFile(absolute))
      throw new UserError(`--${name} names ${absolute}, which is not a file. Fix the path.`);
    return absolute;
  };
  const root = findRoot(cwd);
  const outDir = pathFor('out') ?? path.join(root, OUT_DIR);
  if (isInside(outDir, root))
    throw new UserError(`--out names ${outDir}, which holds the project. Name a directory of its own.`);
  const configFile = pathFor('config') ?? path.join(root, CONFIG_FILE);
  const defaultsFile = pathFor('defaults');
  const pinsFile = pathFor('pins');
  const { discover = false, staticOnly = false } = options;
  if (staticOnly) assertNoLinks(path.resolve(cwd, options.out ?? (env['CHECKRIDE_OUT'] || outDir)), checkoutOf(root));
  const isReviewer =
    Boolean(defaultsFile ?? pinsFile) ||
    discover ||
    staticOnly ||
    !isInside(root, outDir) ||
    !isInside(root, configFile);
  return {
    root,
    outDir,
    stateDir: path.join(outDir, STATE_DIR),
    configFile,
    defaultsFile,
    pinsFile,
    discover,
    staticOnly,
    isReviewer,
  };
}

/** Under `--static-only`, `PATH` leads nowhere in the checkout, not even for git, and git reaches no remote. */
export function ioAt({ root, staticOnly }: RunPaths, io: Io): Io {
  if (!staticOnly) return io;
  const isOutside = (directory: string): boolean =>
    path.isAbsolute(directory) && ![directory, realPath(directory)].some((each) => isInside(checkoutOf(root), each));
  const directories = (io.env['PATH'] ?? '').split(path.delimiter).filter(isOutside);
  // An empty PATH would mean the working directory.
  return {
    ...io,
    env: { ...io.env, PATH: directories.join(path.delimiter) || '/usr/bin', GIT_ALLOW_PROTOCOL: 'none' },
  };
}

/**
 * Makes the output directory. A new one gets a `.gitignore`, so that a run leaves no trace in any repository.
 * The state directory comes first, because it is how another run knows that the rest is ours.
 */
export function ensureOutDir(outDir: string): void {
  if (isDirectory(outDir)) return;
  fs.mkdirSync(path.join(outDir, STATE_DIR), { recursive: true });
  fs.writeFileSync(path.join(outDir, '.gitignore'), '*\n');
}
