import path from 'node:path';

import { isRecord, stringsIn, valueAt } from '../../../lib/unknown.ts';
import { UserError } from '../../../model/errors.ts';
import { type Package, readWorkspace } from '../../../project/workspace.ts';
import type { Scope } from '../../adapter.ts';

/** A subpath that users import, such as `.` or `./findings`, and the files that its conditions lead to. */
export interface EntryPoint {
  readonly subpath: string;
  readonly targets: readonly ExportTarget[];
}

interface ExportTarget {
  /** The path from the package's directory, without a leading `./`. */
  readonly file: string;
  readonly conditions: readonly string[];
}

function targetsIn(value: unknown, conditions: readonly string[] = []): ExportTarget[] {
  if (typeof value === 'string') return [{ file: path.posix.normalize(value), conditions }];
  if (Array.isArray(value)) return value.flatMap((item) => targetsIn(item, conditions));
  return Object.entries(isRecord(value) ? value : {}).flatMap(([key, inner]) => targetsIn(inner, [...conditions, key]));
}

/** A subpath that is set to `null` has no targets. */
export function entryPointsOf(manifest: unknown): EntryPoint[] {
  const exported = valueAt(manifest, 'exports');
  if (exported === undefined) {
    const fields = { main: [], types: ['types'], typings: ['types'], module: ['module'] };
    const targets = Object.entries(fields).flatMap(([field, conditions]) =>
      targetsIn(valueAt(manifest, field), conditions),
    );
    return targets.length > 0 ? [{ subpath: '.', targets }] : [];
  }
  const hasSubpaths = isRecord(exported) && Object.keys(exported).some((key) => key.startsWith('.'));
  return Object.entries(hasSubpaths ? exported : { '.': exported }).map(([subpath, value]) => ({
    subpath,
    targets: targetsIn(value),
  }));
}

export function binsOf(manifest: unknown): string[] {
  const bin = valueAt(manifest, 'bin');
  return stringsIn(isRecord(bin) ? Object.values(bin) : bin).map((file) => path.posix.normalize(file));
}

/** What the `*` of an `exports` pattern stands for in each file that it matches. */
export function starsIn(pattern: string, files: readonly string[]): string[] {
  const [prefix = '', suffix = ''] = pattern.split('*');
  return files
    .filter((file) => file.startsWith(prefix) && file.endsWith(suffix) && file.length > prefix.length + suffix.length)
    .map((file) => file.slice(prefix.length, file.length - suffix.length));
}

const isPublic = ({ manifest }: Package): boolean => valueAt(manifest.raw, 'private') !== true;

function packagesWithEntries({ cwd, files, source }: Scope): Package[] {
  const { top, members } = readWorkspace(cwd, files, source);
  return [top, ...members].filter(
    ({ manifest }) => entryPointsOf(manifest.raw).length + binsOf(manifest.raw).length > 0,
  );
}

/** The manifest of a package that could be published. */
export function publishedManifest(scope: Scope): string | undefined {
  const found = packagesWithEntries(scope).find(isPublic);
  return found && path.posix.join(found.directory, 'package.json');
}

/** The public packages of the workspace or, where all are private, those that have an entry point. */
export function libraries(scope: Scope): Package[] {
  const candidates = packagesWithEntries(scope);
  return candidates.some(isPublic) ? candidates.filter(isPublic) : candidates;
}

export function requireLibraries(scope: Scope): Package[] {
  const found = libraries(scope);
  if (found.length > 0) return found;
  throw new UserError(
    'no package.json has "exports", "main" or "bin", so there is no library to check. Add one, or set the check to false.',
  );
}
