import path from 'node:path';

import { assertTargetName, loadConfig } from '../config/load.ts';
import { isDirectory, isFile, realPath } from '../lib/fs/files.ts';
import { ancestorsWithin, isInside, relativePath } from '../lib/fs/paths.ts';
import type { Creation } from '../model/creation.ts';
import { UserError } from '../model/errors.ts';
import type { Io } from '../model/io.ts';
import { CONFIG_FILE } from '../model/names.ts';
import type { Target } from '../model/plan.ts';
import { findMarker, languagesAt } from '../plan/detect.ts';
import { targetsOf } from '../plan/targets.ts';
import { Draft } from '../project/draft.ts';
import { findGitRoot, findRoot } from '../project/root.ts';
import { PACKS } from '../tools/registry.ts';
import { addKeys } from './merge/add-missing.ts';

type NewTarget = Pick<Target, 'name' | 'pack' | 'root'>;

/**
 * Without a config, the project is the whole git repository, even when the command runs in a directory with its own
 * manifest.
 */
function projectRoot(cwd: string): string {
  const root = findRoot(cwd);
  return isFile(path.join(root, CONFIG_FILE)) ? root : (findGitRoot(cwd) ?? root);
}

function directoryOf({ pack, root: rootFlag }: NewTarget, cwd: string, root: string): string {
  const directory = realPath(path.resolve(cwd, rootFlag));
  if (!isInside(root, directory) || !isDirectory(directory)) {
    throw new UserError(`--root names ${directory}, which is not a directory in ${root}. Create it, or fix the path.`);
  }
  // Go and cargo also work from a directory inside a module or a crate.
  const ancestors = ancestorsWithin(root, directory);
  const { markers } = PACKS[pack];
  if (
    (pack === 'go' || pack === 'rust') &&
    !ancestors.some((ancestor) => findMarker(markers, { cwd: ancestor, files: [] }))
  ) {
    throw new UserError(`${directory} has no ${markers.join(' or ')}. Create one there, or fix --root or --lang.`);
  }
  return relativePath(root, directory);
}

/** Plans the edit that declares a target in the config. It writes nothing. */
export async function planTarget(
  wanted: NewTarget,
  { cwd }: Pick<Io, 'cwd'>,
): Promise<{ creation: Creation; notes: string[] }> {
  const root = projectRoot(cwd);
  const configFile = path.join(root, CONFIG_FILE);
  assertTargetName(wanted.name, 'target add');
  const target = { ...wanted, root: directoryOf(wanted, cwd, root) };
  const existing = await targetsOf(loadConfig(configFile).config, root, configFile);
  const isSameTarget = (other: NewTarget): boolean => other.pack === target.pack && other.root === target.root;
  const clash =
    existing.find((other) => other.name.toLowerCase() === target.name.toLowerCase()) ?? existing.find(isSameTarget);
  if (clash && !(clash.name === target.name && isSameTarget(clash))) {
    throw new UserError(
      `${CONFIG_FILE} already has the target "${clash.name}" (${clash.pack} in ${clash.root}). Edit it there, or choose another name and root.`,
    );
  }

  const draft = new Draft(root);
  addKeys(draft, CONFIG_FILE, clash ? {} : { targets: { [target.name]: { lang: target.pack, root: target.root } } });
  // Once a config has targets, code at the root is checked only if it is in one.
  const languagesAtRoot = existing.length > 0 ? [] : languagesAt({ cwd: root, files: [] });
  const dropped = languagesAtRoot.filter((pack) => !isSameTarget({ name: '', pack, root: '.' }));
  const notes = dropped.map(
    (pack) =>
      `With targets, the ${pack} code at the root needs one too. From ${root}, run: checkride target add ${pack} --lang ${pack} --root .`,
  );
  return { creation: draft.toCreation(), notes };
}
