import path from 'node:path';

import ignore from 'ignore';

import { matcher } from '../../../lib/fs/globs.ts';
import { isRecord, stringAt, stringsIn, valueAt } from '../../../lib/unknown.ts';
import { type PackageJson, packageJsonOf } from '../../../project/package-json.ts';
import type { Workspace } from '../../../project/workspace.ts';
import { tryReadConfig } from '../../shared/config-reader.ts';
import { ownerOf } from '../../shared/members.ts';
import { memberDependencies, readOrNote, type UnreadFile } from '../shared/task-graph.ts';

export interface NxProject {
  readonly name: string;
  /** From the top of the workspace. */
  readonly directory: string;
  readonly manifest: PackageJson | undefined;
  /** Its `project.json`. */
  readonly config: unknown;
  readonly tags: readonly string[];
  /** From its directory, less those of the projects inside it. */
  readonly files: readonly string[];
}

const listIn = ({ manifest, config }: Pick<NxProject, 'manifest' | 'config'>, key: string): string[] =>
  [valueAt(manifest?.raw, 'nx', key), valueAt(config, key)].flatMap(stringsIn);

export function readProjects(workspace: Workspace, files: readonly string[], unread: UnreadFile[]): NxProject[] {
  const { location, source, top, members } = workspace;
  const hidden = ignore().add(source.readText(path.join(location, '.nxignore')) ?? '');
  const visible = files.filter((file) => !hidden.ignores(file));
  const directories = new Set([
    ...(valueAt(top.manifest.raw, 'nx') === undefined ? [] : ['.']),
    ...members.map(({ directory }) => directory).filter((each) => !hidden.ignores(`${each}/package.json`)),
    ...visible.filter((file) => path.posix.basename(file) === 'project.json').map((file) => path.posix.dirname(file)),
  ]);
  const owned = Map.groupBy(visible, (file) => ownerOf(file, directories));
  return [...directories].map((directory) => {
    const [raw, config] = ['package.json', 'project.json'].map((name) =>
      readOrNote(workspace, path.posix.join(directory, name), unread),
    );
    const manifest = raw === undefined ? undefined : packageJsonOf(raw);
    const name = stringAt(config, 'name') ?? stringAt(raw, 'nx', 'name') ?? stringAt(raw, 'name');
    const fromNpm = [valueAt(raw, 'private') ? 'private' : 'public', ...stringsIn(valueAt(raw, 'keywords'))];
    return {
      name: name ?? path.basename(path.join(location, directory)),
      directory,
      manifest,
      config,
      tags: [...listIn({ manifest, config }, 'tags'), ...(manifest ? fromNpm.map((tag) => `npm:${tag}`) : [])],
      files: (owned.get(directory) ?? []).map((file) => (directory === '.' ? file : file.slice(directory.length + 1))),
    };
  });
}

function projectsLike(pattern: string, projects: readonly NxProject[]): NxProject[] {
  const [, kind, glob = ''] = /^(?:(name|tag|directory):)?(.*)$/s.exec(pattern) ?? [];
  const exact = kind === undefined || kind === 'name' ? projects.filter(({ name }) => name === glob) : [];
  if (exact.length > 0 || glob === '') return exact;
  const matches = glob === '*' && kind !== 'tag' ? () => true : matcher([glob]);
  if (kind === 'tag') return projects.filter(({ tags }) => tags.some(matches));
  // A plain word also matches a part of a name, as `ui` does `@acme/ui`.
  const hasPart = (name: string): boolean => name.toLowerCase().split(/[/_]/).includes(glob.toLowerCase());
  const named = kind === 'directory' ? [] : projects.filter(({ name }) => matches(name) || hasPart(name));
  return named.length > 0 || kind === 'name' ? named : projects.filter(({ directory }) => matches(directory));
}

/** The projects that names, globs, directories and `tag:` select. A pattern that starts with `!` takes some away. */
export function matchProjects(patterns: readonly string[], projects: readonly NxProject[]): NxProject[] {
  const chosen = new Set(patterns[0]?.startsWith('!') ? projects : []);
  for (const pattern of patterns) {
    for (const project of projectsLike(pattern.replace(/^!/, ''), projects)) {
      if (pattern.startsWith('!')) chosen.delete(project);
      else chosen.add(project);
    }
  }
  return [...chosen];
}

const SOURCE_FILE = /\.([cm]?[jt]sx?|vue)$/;
const IMPORT = /\b(?:from|import|require)\s*\(?\s*['"]([^'".\n][^'"\n]*)['"]/g;
/** Imports come first, so the rest of a file is not read. */
const IMPORTS_BYTES = 8192;

/** Maps each name under which a project can be imported to its directory. */
function importNames({ location, source }: Workspace, projects: readonly NxProject[]): Map<string, string> {
  const directories = new Set(projects.map(({ directory }) => directory));
  const [paths] = ['tsconfig.base.json', 'tsconfig.json']
    .map((name) => valueAt(tryReadConfig(path.join(location, name), source), 'compilerOptions', 'paths'))
    .filter(isRecord);
  const aliases = Object.entries(paths ?? {}).map(([alias, targets]) => [
    alias.replace(/\/\*$/, ''),
    ownerOf(path.posix.join(stringsIn(targets)[0] ?? '', '_'), directories),
  ]);
  const packages = projects.map(({ manifest, directory }) => [stringAt(manifest?.raw, 'name'), directory]);
  return new Map(
    [...packages, ...aliases].flatMap(([name, directory]) => (name && directory ? [[name, directory]] : [])),
  );
}

/** Gives the directories of the projects that one depends on. It reads a project's sources only when asked. */
export function projectDependencies(
  workspace: Workspace,
  projects: readonly NxProject[],
): (project: NxProject) => string[] {
  const declared = memberDependencies(workspace);
  const names = importNames(workspace, projects);
  const known = new Map<NxProject, string[]>();
  const importedBy = ({ directory, files }: NxProject): string[] =>
    files
      .filter((file) => SOURCE_FILE.test(file))
      .map((file) => path.join(workspace.location, directory, file))
      .filter((file) => workspace.source.isFile(file))
      .flatMap((file) => [...workspace.source.readStart(file, IMPORTS_BYTES).matchAll(IMPORT)])
      .flatMap(([, name = '']) => names.get(name) ?? names.get(/^(@[^/]*\/)?[^/]*/.exec(name)?.[0] ?? '') ?? []);
  const find = (project: NxProject): string[] => {
    const implicit = listIn(project, 'implicitDependencies');
    const matching = (patterns: readonly string[]): string[] =>
      matchProjects(patterns, projects).map((each) => each.directory);
    const peers = valueAt(project.manifest?.raw, 'peerDependencies');
    const all = new Set([
      ...(declared.get(project.directory) ?? []),
      ...Object.keys(isRecord(peers) ? peers : {}).flatMap((name) => names.get(name) ?? []),
      ...importedBy(project),
      ...matching(implicit.filter((pattern) => !pattern.startsWith('!'))),
    ]);
    const removed = matching(implicit.flatMap((pattern) => (pattern.startsWith('!') ? pattern.slice(1) : [])));
    return [...all].filter((directory) => directory !== project.directory && !removed.includes(directory));
  };
  return (project) => {
    const found = known.get(project) ?? find(project);
    known.set(project, found);
    return found;
  };
}
