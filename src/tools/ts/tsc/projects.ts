import path from 'node:path';

import { createFilesMatcher, parseTsconfig, type TsConfigResult } from 'get-tsconfig';

import { isFile } from '../../../lib/fs/files.ts';
import { ancestorsOf } from '../../../lib/fs/paths.ts';
import { stringAt, valueAt } from '../../../lib/unknown.ts';
import { isSample } from '../../../project/samples.ts';
import { readWorkspace } from '../../../project/workspace.ts';
import type { Scope } from '../../adapter.ts';
import { tryReadConfig } from '../../shared/config-reader.ts';
import { ownerOf } from '../../shared/members.ts';
import { projectsFrom, referencesOf } from '../shared/tsconfig-files.ts';

const TSCONFIG = 'tsconfig.json';
const TYPESCRIPT_SOURCE = /(?<!\.d|\.config)\.([cm]?ts|tsx)$/;

type ProjectScope = Pick<Scope, 'cwd' | 'files' | 'source'>;

/** Whether a tsconfig asks for every source that no member's own tsconfig has, as a new project's does. */
export function includesAll(tsconfig: string): boolean {
  return valueAt(tryReadConfig(tsconfig), 'checkride', 'includeAll') === true;
}

export function readProject(tsconfig: string): TsConfigResult {
  try {
    return { path: tsconfig, config: parseTsconfig(tsconfig) };
  } catch {
    // The tsconfig is broken, or extends a package that is not on disk, so it is not known to cover anything.
    return { path: tsconfig, config: { files: [] } };
  }
}

/** The members (from `cwd`) that have TypeScript sources, none of which is in any of `projects`. */
function leftOutOf(projects: ReadonlySet<string>, members: readonly string[], { cwd, files }: ProjectScope): string[] {
  if (members.length === 0) return [];
  // Without the `true` for case-sensitive paths, get-tsconfig may write a file to find that out.
  const matchers = [...projects].filter(isFile).map((project) => createFilesMatcher(readProject(project), true));
  const directories = new Set(members);
  const sources = Map.groupBy(
    files.filter((file) => TYPESCRIPT_SOURCE.test(file)),
    (file) => path.posix.dirname(file),
  );
  const folders = Map.groupBy(sources.values(), ([file = '']) => ownerOf(file, directories));
  const isCovered = (file: string): boolean => matchers.some((matches) => matches(path.join(cwd, file)));
  return members.filter((member) => {
    const ownSources = folders.get(member)?.flat();
    return ownSources !== undefined && !ownSources.some(isCovered);
  });
}

/** The tsconfig that an editor would use for a member, unless that is the top's; from `cwd`. */
function ownProject({ cwd, source }: ProjectScope, member: string): string | undefined {
  return ancestorsOf(member)
    .filter((directory) => directory !== '.')
    .map((directory) => `${directory}/${TSCONFIG}`)
    .find((project) => source.isFile(path.join(cwd, project)));
}

/** The tsconfigs, from `cwd`, that cover a workspace: the top's, and that of each member which the top's leaves out. */
export function workspaceProjects(scope: ProjectScope): string[] {
  const { cwd, files } = scope;
  const projectsOf = (members: readonly string[]): string[] => [
    ...new Set(members.flatMap((member) => ownProject(scope, member) ?? [])),
  ];
  const members = readWorkspace(cwd, files, scope.source).members.map(({ directory }) => directory);
  if (!scope.source.isFile(path.join(cwd, TSCONFIG))) return projectsOf(members);
  const candidates = members.filter((member) => !isSample(`${member}/`) && ownProject(scope, member) !== undefined);
  if (candidates.length === 0) return [TSCONFIG];
  if (includesAll(path.join(cwd, TSCONFIG))) {
    // A config that only lists others, as Vite's starters have, stands for those.
    const all = projectsOf(candidates).flatMap((project) => [...projectsFrom(path.join(cwd, project))]);
    const leaves = all.filter((project) => referencesOf(project).length === 0);
    return [...new Set([TSCONFIG, ...leaves.map((project) => path.relative(cwd, project))])];
  }
  const built = projectsFrom(path.join(cwd, TSCONFIG));
  const others = projectsOf(leftOutOf(built, candidates, scope));
  return [TSCONFIG, ...others.filter((project) => !built.has(path.join(cwd, project)))];
}

/** Whether any of the tsconfigs (from `cwd`), or one that they reference, includes a `.vue` file. */
export function includesComponent(cwd: string, tsconfigs: readonly string[], component: string): boolean {
  // The matcher knows only TypeScript's own extensions.
  const asScript = (name: string): string => name.replace(/\.vue$/, '.vue.ts');
  return tsconfigs
    .flatMap((tsconfig) => [...projectsFrom(path.resolve(cwd, tsconfig, tsconfig.endsWith('.json') ? '' : TSCONFIG))])
    .map(readProject)
    .some(({ path: project, config: { files, include, exclude } }) => {
      const config = { files: files?.map(asScript), include: include?.map(asScript), exclude: exclude?.map(asScript) };
      return createFilesMatcher({ path: project, config }, true)(asScript(path.join(cwd, component))) !== undefined;
    });
}

export function needsBuild(cwd: string, projects: readonly string[]): boolean {
  return projects.some((project) => referencesOf(path.join(cwd, project)).length > 0);
}

/** The members, from `cwd`, whose types nothing checks: no tsconfig covers them, and no package imports them. */
export function untypedMembers(scope: ProjectScope): string[] {
  const { cwd, files } = scope;
  const { top, members } = readWorkspace(cwd, files, scope.source);
  const imported = new Set([top, ...members].flatMap(({ manifest }) => Object.keys(manifest.dependencies)));
  const bare = members
    .filter(({ manifest }) => !imported.has(stringAt(manifest.raw, 'name') ?? ''))
    .map(({ directory }) => directory)
    .filter((directory) => ownProject(scope, directory) === undefined && !isSample(`${directory}/`));
  if (bare.length === 0) return [];
  const projects = workspaceProjects(scope).flatMap((project) => [...projectsFrom(path.join(cwd, project))]);
  return projects.length === 0 ? [] : leftOutOf(new Set(projects), bare, scope);
}
