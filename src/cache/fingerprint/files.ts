import picomatch from 'picomatch';

import { digestOf } from '../../lib/digest.ts';
import { matcher, pathMatcher } from '../../lib/fs/globs.ts';
import type { Reads } from '../../model/plan.ts';
import { Kind } from '../file-index/entry.ts';
import type { Difference, Tree } from '../file-index/tree.ts';

export interface FilesDigest {
  readonly digest: string;
  /** A directory that the check can read and that the tree does not follow. The digest then proves nothing. */
  readonly unwatched?: string;
  /** One of its `inputs` that is mistyped, or that names what the tree leaves out. */
  readonly unmatched?: string;
}

/** How much of a path a verdict can depend on. */
type InputSensitivity = 'nothing' | 'name' | 'content';

const withoutParents = (name: string): string => name.replace(/^(\.\.\/)+/, '');

function mayLeadInto(globs: readonly string[], directory: string): boolean {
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
    if (kind === Kind.opaque) return name.startsWith('../') || mayLeadInto(wanted, name) ? 'content' : 'nothing';
    return (kind === Kind.visible || kind === Kind.ignored) && isWanted(name) && !isLeftOut(name)
      ? 'content'
      : 'nothing';
  };
}

/** The whole tree, less what the tool provably never reads. */
function sensitivityOf(reads: Reads): (name: string, kind: string) => InputSensitivity {
  if (reads.inputs) return sensitivityOfInputs(reads.inputs);
  const runsCode = reads.kind === 'code' || reads.loadsCode === true;
  const isNever = matcher(reads.never ?? []);
  const isOnly = reads.only ? matcher(reads.only) : () => true;
  const readsIgnored = runsCode ? () => true : matcher(reads.ignored ?? []);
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
        return runsCode ||
          reads.namesOfIgnored ||
          name.startsWith('../') ||
          name.includes('\uFFFD') ||
          mayLeadInto(reads.ignored ?? [], name)
          ? 'content'
          : 'nothing';
      case Kind.directory:
        return reads.kind === 'code' ? 'name' : 'nothing';
      case Kind.head:
        return reads.kind === 'code' ? 'content' : 'nothing';
      default:
        return kind === Kind.git ? 'nothing' : 'content';
    }
  };
}

export function digestFiles({ names, ids, header }: Tree, reads: Reads): FilesDigest {
  const reach = sensitivityOf(reads);
  const parts: string[] = [];
  let unwatched: string | undefined;
  for (const [index, name] of names.entries()) {
    const kind = header.kinds.charAt(index);
    const extent = reach(name, kind);
    if (extent === 'nothing') continue;
    if (kind === Kind.opaque) unwatched ??= name;
    parts.push(kind, name, extent === 'content' ? (ids[index] ?? '') : '');
  }
  const unmatched = reads.inputs?.find((glob) => !glob.startsWith('!') && !names.some(pathMatcher([glob])));
  return { digest: digestOf(parts.join('\0')), unwatched, unmatched };
}

/** The differences that can change the verdict of something with these `reads`. */
export function relevantTo(reads: Reads, differences: readonly Difference[]): Difference[] {
  if (differences.length === 0) return [];
  const reach = sensitivityOf(reads);
  return differences.filter(({ name, kind, change }) => {
    const extent = reach(name, kind);
    return extent === 'content' || (extent === 'name' && change !== 'changed');
  });
}
