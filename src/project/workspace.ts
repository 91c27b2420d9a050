import path from 'node:path';

import { readYaml } from '../lib/formats/yaml.ts';
import { DISK, type FileSource } from '../lib/fs/file-source.ts';
import { matcher } from '../lib/fs/globs.ts';
import { stringAt, stringsIn, valueAt } from '../lib/unknown.ts';
import { type PackageJson, readPackageJson } from './package-json.ts';

export interface Package {
  /** From the top of the workspace; `.` for the top itself. */
  readonly directory: string;
  readonly manifest: PackageJson;
}

/** A package, and the members of the workspace that it heads. */
export interface Workspace {
  /** The absolute path of the workspace's top. */
  readonly location: string;
  readonly top: Package;
  readonly members: readonly Package[];
  /** The globs that say where members are. */
  readonly patterns: readonly string[];
  readonly source: FileSource;
}

const NO_MANIFEST: PackageJson = { raw: {}, scripts: {}, dependencies: {} };

/** Matches any of the patterns, less those that start with `!`. */
function selector(patterns: readonly string[]): (...names: string[]) => boolean {
  const plain = patterns.map((pattern) => pattern.replace(/^(!?)\.\//, '$1').replace(/\/$/, '')).filter(Boolean);
  const wanted = plain.filter((pattern) => !pattern.startsWith('!'));
  const included = matcher(wanted.length > 0 ? wanted : ['**']);
  const excluded = matcher(plain.filter((pattern) => /^!./.test(pattern)).map((pattern) => pattern.slice(1)));
  return (...names) => names.some(included) && !names.some(excluded);
}

/** Reads the package in `directory` and its members. `files` are relative to `directory`. */
export function readWorkspace(directory: string, files: readonly string[], source: FileSource = DISK): Workspace {
  const manifest = readPackageJson(directory, source) ?? NO_MANIFEST;
  const patterns = [
    valueAt(readYaml(path.join(directory, 'pnpm-workspace.yaml'), source), 'packages'),
    valueAt(manifest.raw, 'workspaces'),
    valueAt(manifest.raw, 'workspaces', 'packages'),
  ].flatMap(stringsIn);
  const isMember = selector(patterns);
  const members = (patterns.length > 0 ? files : [])
    .filter((file) => file.endsWith('/package.json') && isMember(path.posix.dirname(file)))
    .map((file) => path.posix.dirname(file))
    .map((member) => ({
      directory: member,
      manifest: readPackageJson(path.join(directory, member), source) ?? NO_MANIFEST,
    }));
  return { location: directory, top: { directory: '.', manifest }, members, patterns, source };
}

/** The package in a directory, whether or not it is a member. */
export function packageAt(
  { location, source }: Pick<Workspace, 'location' | 'source'>,
  directory: string,
): Package | undefined {
  const manifest = readPackageJson(path.join(location, directory), source);
  return manifest && { directory: path.posix.join(directory, '.').replace(/\/$/, ''), manifest };
}

/** The members that filters such as `@acme/*`, `./apps/web...` or `!docs` select. No filter selects all. */
export function selectMembers(workspace: Workspace, filters: readonly string[]): Package[] {
  const isSelected = selector(filters.map((filter) => filter.replaceAll(/\^?\.\.\.\^?|[{}]/g, '')));
  const selected = workspace.members.filter(({ directory, manifest }) => {
    const name = stringAt(manifest.raw, 'name') ?? directory;
    return isSelected(directory, name, name.replace(/^@.*\//, ''));
  });
  // `--prefix web` needs no workspace.
  return selected.length > 0 ? selected : filters.flatMap((filter) => packageAt(workspace, filter) ?? []);
}
