import path from 'node:path';

import picomatch from 'picomatch';

import { digestOf } from '../../lib/digest.ts';
import { matcher, pathMatcher } from '../../lib/fs/globs.ts';
import { isInside } from '../../lib/fs/paths.ts';
import type { Reads } from '../../model/plan.ts';
import { Kind } from '../file-index/entry.ts';
import type { Difference, Place, Tree } from '../file-index/tree.ts';

export interface FilesDigest {
  readonly digest: string;
  /** A directory that the check can read but that the tree does not watch. If set, the digest cannot be trusted. */
  readonly unwatched?: string;
  /** A glob in the check's `inputs` that matches nothing: it is mistyped, or names paths that the tree leaves out. */
  readonly unmatched?: string;
  /** Whether the digest leaves out `HEAD` and the index. */
  readonly outlivesCommit: boolean;
}

/** What a result can depend on for one path: nothing, only whether the name exists, or its content too. */
type InputSensitivity = 'nothing' | 'name' | 'content';

const withoutParents = (name: string): string => name.replace(/^(\.\.\/)+/, '');

function mayMatchInside(globs: readonly string[], directory: string): boolean {
  return globs.some((glob) => {
    const { base } = picomatch.scan(glob);
    return base === '' || `${directory}/`.startsWith(`${base}/`) || base.startsWith(`${directory}/`);
  });
}

function sensitivityOfInputs(inputs: readonly string[]): (name: string, kind: string) => InputSensitivity {
  const wanted = inputs.filter((glob) => !glob.startsWith('!'));
  const isWanted = pathMatcher(wanted);
  const isLeftOut = pathMatcher(inputs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  return (name, kind) => {
    if (kind === Kind.store || kind === Kind.rule || kind === Kind.outside) return 'content';
    if (kind === Kind.opaque) return name.startsWith('../') || mayMatchInside(wanted, name) ? 'content' : 'nothing';
    const isProjectFile = kind === Kind.visible || kind === Kind.ignored;
    return isProjectFile && isWanted(name) && !isLeftOut(name) ? 'content' : 'nothing';
  };
}

/** Whether a glob's leading segments fit a directory. One with a slash between brackets cannot be split, and may. */
function leadsInto(glob: string, directory: string): boolean {
  if (/[{(][^})]*\//.test(glob)) return true;
  const segments = glob.split('/').slice(0, -1);
  const anyDepth = glob.split('/').findIndex((segment) => segment.includes('**'));
  const names = directory.split('/').slice(0, anyDepth < 0 ? undefined : anyDepth);
  return names.every((name, index) => matcher(segments.slice(index, index + 1))(name));
}

/** Applies `reads.ignored`, where `!` takes a directory out of the globs before it. */
function ignoredMatcher(
  globs: readonly string[],
  testOf: (glob: string) => (name: string) => boolean,
): (name: string) => boolean {
  const rules = globs.map((glob) =>
    glob.startsWith('!') ? { isRead: false, test: pathMatcher([glob.slice(1)]) } : { isRead: true, test: testOf(glob) },
  );
  return (name) => rules.findLast(({ test }) => test(name))?.isRead ?? false;
}

function mayReadUnwatched(reads: Reads, name: string): boolean {
  const reaches = ignoredMatcher(
    reads.ignored ?? [],
    (glob) => () => mayMatchInside([glob], name) && leadsInto(glob, name),
  );
  const isOutsideOrNotUtf8 = name.startsWith('../') || name.includes('\uFFFD');
  return reads.namesOfIgnored === true || isOutsideOrNotUtf8 || reaches(name);
}

/** Native resolvers, compilers and version managers read these where the probe cannot see. */
const READ_NATIVELY = matcher([
  '**/{package.json,tsconfig*.json,jsconfig*.json,.swcrc,.browserslistrc,.npmrc}',
  '**/{.nvmrc,.node-version,.tool-versions,mise.toml,.mise.toml}',
]);

/** The probe records the rest. A linter's resolver is not watched, so the name of each project file counts for it. */
function sensitivityOfObserved(reads: Reads): (name: string, kind: string) => InputSensitivity {
  return (name, kind) => {
    if (kind === Kind.store || kind === Kind.rule) return 'content';
    if (kind !== Kind.visible && kind !== Kind.outside) return 'nothing';
    if (READ_NATIVELY(withoutParents(name))) return 'content';
    return reads.kind === 'analyser' ? 'name' : 'nothing';
  };
}

/** Without `inputs`, a check depends on the whole tree except what its tool is known never to read. */
function sensitivityOf(reads: Reads): (name: string, kind: string) => InputSensitivity {
  if (reads.inputs) return sensitivityOfInputs(reads.inputs);
  if (reads.observed) return sensitivityOfObserved(reads);
  const runsCode = reads.kind === 'code' || reads.loadsCode === true;
  const isNever = matcher(reads.never ?? []);
  const isOnly = reads.only ? matcher(reads.only) : () => true;
  const readsIgnored = runsCode ? () => true : ignoredMatcher(reads.ignored ?? [], (glob) => matcher([glob]));
  return (name, kind) => {
    switch (kind) {
      case Kind.visible:
        return name.endsWith('.gitignore') || (isOnly(name) && !isNever(name)) ? 'content' : 'name';
      case Kind.outside:
        return isNever(withoutParents(name)) ? 'name' : 'content';
      case Kind.ignored:
        if (name.endsWith('.gitignore') || readsIgnored(withoutParents(name))) return 'content';
        return reads.namesOfIgnored ? 'name' : 'nothing';
      case Kind.opaque:
        return runsCode || mayReadUnwatched(reads, name) ? 'content' : 'nothing';
      case Kind.directory:
        return reads.kind === 'code' ? 'name' : 'nothing';
      case Kind.head:
        return reads.kind === 'code' ? 'content' : 'nothing';
      default:
        return kind === Kind.git || kind === Kind.lookout ? 'nothing' : 'content';
    }
  };
}

/** What every worktree calls a path that is not the checkout's own. Its name in the tree depends on where that is. */
function sharedNameOf(name: string, kind: string, place: Place | undefined): string | undefined {
  if (kind === Kind.rule && name.endsWith('/info/exclude')) return 'info/exclude';
  if (!place || !name.startsWith('../')) return undefined;
  const file = path.join(place.root, name);
  return isInside(place.checkout, file) ? undefined : file;
}

/** The digest is the same in each worktree that has the same files and the same install. */
export function digestFiles({ names, ids, header }: Tree, reads: Reads): FilesDigest {
  const sensitivityTo = sensitivityOf(reads);
  const own: string[] = [];
  const shared: string[] = [];
  let unwatched: string | undefined;
  let outlivesCommit = true;
  for (const [index, name] of names.entries()) {
    const kind = header.kinds.charAt(index);
    // A resolver follows links in native code, and the probe sees only where it ends up.
    const isFollowed = reads.observed && kind === Kind.visible && ids[index]?.includes('>');
    const sensitivity = isFollowed ? 'content' : sensitivityTo(name, kind);
    if (sensitivity === 'nothing') continue;
    if (kind === Kind.opaque) unwatched ??= name;
    if (kind === Kind.head || kind === Kind.git) outlivesCommit = false;
    const id = sensitivity === 'content' ? (ids[index] ?? '') : '';
    const sharedName = sharedNameOf(name, kind, header.place);
    if (sharedName === undefined) own.push(kind, name, id);
    else shared.push([kind, sharedName, id].join('\0'));
  }
  const unmatched = reads.inputs?.find((glob) => !glob.startsWith('!') && !names.some(pathMatcher([glob])));
  return { digest: digestOf([...own, ...shared.toSorted()].join('\0')), unwatched, unmatched, outlivesCommit };
}

/** Keeps the differences that can change the result of a check with these `reads`. */
export function relevantTo(reads: Reads, differences: readonly Difference[]): Difference[] {
  if (differences.length === 0) return [];
  const sensitivityTo = sensitivityOf(reads);
  return differences.filter(({ name, kind, change }) => {
    const sensitivity = sensitivityTo(name, kind);
    return sensitivity === 'content' || (sensitivity === 'name' && change !== 'changed');
  });
}
