import path from 'node:path';

import type { Answers } from '../../../generators/model.ts';
import { type GitContext, nulSeparated, tryGit } from '../../lib/git/git.ts';
import { stringAt } from '../../lib/unknown.ts';
import { describeBuild, packageRoot } from '../../model/build.ts';
import { UserError } from '../../model/errors.ts';
import { JS_LOCKFILES } from '../../model/lockfiles.ts';
import { RUNTIME_DIR } from '../../model/names.ts';
import type { Draft } from '../../project/draft.ts';
import { readPackageJson } from '../../project/package-json.ts';
import type { Manifest } from '../manifest.ts';
import { addRuntime, isOlder, runningBuild, type RuntimeBuild } from '../runtime.ts';

/** Builds of one version cannot be ordered, so the manifest lists those that the project has upgraded from. */
export function assertNoDowngrade({ build, superseded = [] }: Manifest): void {
  const running = runningBuild();
  if (!isOlder(running.version, build.version) && !superseded.includes(running.id)) return;
  throw new UserError(
    `This is checkride ${describeBuild(running)}, and the project has the newer ${describeBuild(build)}. upgrade never goes back: run it from that build or a later one.`,
  );
}

/** A pin on a published package moves to the running version, when that package is the one running. */
export function withRunningPin(answers: Answers, notes: string[]): Answers {
  const { runtime } = answers;
  if (!runtime) return answers;
  const own = readPackageJson(packageRoot())?.raw;
  const version = stringAt(own, 'version') ?? runtime.version;
  const isNewer = stringAt(own, 'name') === runtime.package && !isOlder(version, runtime.version);
  if (isNewer) return { ...answers, runtime: { ...runtime, version } };
  notes.push(
    `The pin ${runtime.package}@${runtime.version} stays. To move it, run upgrade from a newer version of that package.`,
  );
  return answers;
}

/** Vendors the running build, in a project that had one vendored. */
export function nextBuild(draft: Draft, { tarball, id }: RuntimeBuild): RuntimeBuild {
  const running = runningBuild();
  if (tarball === undefined) return running;
  return id === running.id && draft.has(tarball) ? { ...running, tarball } : addRuntime(draft);
}

const REWRITTEN = /(^|\/)(package\.json$|\.github\/workflows\/)/;
const isLockfile = (file: string): boolean => JS_LOCKFILES.includes(path.basename(file));

/** Removes the old tarball, once nothing names it. */
export async function retireTarball(
  draft: Draft,
  context: GitContext,
  old: RuntimeBuild,
  next: RuntimeBuild,
  notes: string[],
): Promise<void> {
  if (old.tarball === undefined || next.tarball === undefined || old.tarball === next.tarball) return;
  const [from, to] = [path.basename(old.tarball), path.basename(next.tarball)];
  const found = await tryGit(
    context,
    'grep',
    '-lzIF',
    '--no-color',
    '--untracked',
    '-e',
    from,
    '--',
    '.',
    `:!${RUNTIME_DIR}`,
  );
  const users = [...new Set(['package.json', ...nulSeparated(found ?? '')])].filter((file) => !isLockfile(file));
  for (const file of users.filter((name) => REWRITTEN.test(name)))
    draft.edit(file, (text) => text?.replaceAll(from, to));
  const others = users.filter((file) => !REWRITTEN.test(file) && draft.read(file)?.includes(from));
  if (others.length > 0)
    notes.push(`${old.tarball} stays, since ${others.join(', ')} still names it. Name ${to} there, and delete it.`);
  else if (path.dirname(old.tarball) === RUNTIME_DIR) draft.remove(old.tarball);
}
