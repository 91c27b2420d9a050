import path from 'node:path';

import { Config } from '../config/schema.ts';
import { DISK, type FileSource } from '../lib/fs/file-source.ts';
import { isInside, relativePath } from '../lib/fs/paths.ts';
import { UserError } from '../model/errors.ts';
import type { Target } from '../model/plan.ts';
import { detectPackageManager } from '../toolchain/package-manager.ts';

interface TargetOptions {
  readonly source?: FileSource;
  /** Accepts a target whose directory does not exist. */
  readonly allowsMissingRoots?: boolean;
}

/** The targets that a config declares. `configFile` is the file named in an error. */
export function declaredTargets(
  config: Config,
  root: string,
  configFile: string,
  { source = DISK, allowsMissingRoots }: TargetOptions = {},
): Target[] {
  return Object.entries(config.targets ?? {}).map(
    ([name, { lang, root: written = '.', include, exclude, includeNested }]) => {
      const directory = source.realPath(path.resolve(root, written));
      const isAccepted = source.isDirectory(directory) || (allowsMissingRoots && !source.has(directory));
      if (!isInside(root, directory) || !isAccepted) {
        throw new UserError(
          `${configFile}: "targets.${name}.root" is "${written}", which is not a directory in the project. Fix it.`,
        );
      }
      return { name, pack: lang, root: relativePath(root, directory), include, exclude, includeNested };
    },
  );
}

export function withPackageManagers<Each extends Target>(targets: readonly Each[], root: string): Promise<Each[]> {
  return Promise.all(
    targets.map(async (target) => ({
      ...target,
      packageManager: await detectPackageManager(path.join(root, target.root)),
    })),
  );
}

export function targetsOf(config: Config, root: string, configFile: string): Promise<Target[]> {
  return withPackageManagers(declaredTargets(config, root, configFile), root);
}
