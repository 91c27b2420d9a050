import path from 'node:path';

import { readToml } from '../lib/formats/toml.ts';
import { matcher } from '../lib/fs/globs.ts';
import { stringsIn, valueAt } from '../lib/unknown.ts';
import type { Env } from '../model/io.ts';
import type { Target } from '../model/plan.ts';
import type { PackageManager } from '../model/slots.ts';
import { languagesAt } from '../plan/detect.ts';
import { proposeTargets, targetName } from '../project/propose-targets.ts';
import { joinPaths, type TaskCatalogue } from '../tasks/catalogue.ts';

export interface Repository {
  /** The path is absolute. */
  readonly root: string;
  readonly files: readonly string[];
  readonly env: Env;
  readonly packageManager: PackageManager | undefined;
}

/** A project of one language, with the members of the workspace that it heads. */
export interface FoundProject {
  readonly top: Target;
  /** From the project root. */
  readonly members: readonly string[];
  /** No manifest shows it, so a run knows of it only if the config declares it. */
  readonly hasNoManifest?: boolean;
}

/** A project deep inside the tests is their input. */
const TEST_INPUT = /(^|\/)(tests?|__tests__)\/[^/]+\/[^/]+\//;

function uvMembers(top: string, { project: { root, files } }: TaskCatalogue): string[] {
  const workspace = valueAt(readToml(path.join(root, top, 'pyproject.toml')), 'tool', 'uv', 'workspace');
  const [isMember, isExcluded] = ['members', 'exclude'].map((key) =>
    matcher(stringsIn(valueAt(workspace, key)).map((glob) => joinPaths(top, glob))),
  );
  return files
    .filter((file) => file.endsWith('/pyproject.toml'))
    .map((file) => path.posix.dirname(file))
    .filter((directory) => directory !== top && isMember?.(directory) && !isExcluded?.(directory));
}

function membersOf({ pack, root }: Target, catalogue: TaskCatalogue): string[] {
  if (pack === 'python') return uvMembers(root, catalogue);
  return pack === 'ts' ? catalogue.workspaceOf(root).members.map(({ directory }) => joinPaths(root, directory)) : [];
}

/** Many Python applications have no manifest, as Django's own template has none. */
function bareApplications(tops: readonly Target[], catalogue: TaskCatalogue): FoundProject[] {
  if (tops.some(({ pack }) => pack === 'python')) return [];
  const { files } = catalogue.project;
  const isAtRoot = files.some((file) => /^(requirements[^/]*\.txt|tox\.ini|Pipfile|manage\.py)$/.test(file));
  const nested = files.filter((file) => /^[^/.]+\/manage\.py$/.test(file)).map((file) => path.posix.dirname(file));
  const roots = files.some((file) => file.endsWith('.py')) && isAtRoot ? ['.'] : nested;
  const taken = new Set(tops.map(({ name }) => name));
  return roots.map((root) => ({
    top: { name: targetName('python', root, taken), pack: 'python', root },
    members: [],
    hasNoManifest: true,
  }));
}

export function findProjects(catalogue: TaskCatalogue): FoundProject[] {
  const { root, files } = catalogue.project;
  const proposed = proposeTargets(files.filter((file) => !TEST_INPUT.test(file)));
  const atRoot = languagesAt({ cwd: root, files }).map((pack): Target => ({ name: pack, pack, root: '.' }));
  const tops = proposed.length > 0 ? proposed : atRoot;
  return [...tops.map((top) => ({ top, members: membersOf(top, catalogue) })), ...bareApplications(tops, catalogue)];
}
