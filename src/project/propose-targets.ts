import path from 'node:path';

import { matcher } from '../lib/fs/globs.ts';
import { ancestorsOf } from '../lib/fs/paths.ts';
import type { Target } from '../model/plan.ts';
import { isSlot, type Language } from '../model/slots.ts';
import { asideDirectoryOf } from './samples.ts';

interface Markers {
  /** Files whose directory is a target, unless it lies inside another of the same language. */
  readonly outer: readonly string[];
  /** Files whose directory is a target even then, unless a `workspace` file above joins it to others. */
  readonly own?: readonly string[];
  readonly workspace?: string;
}

const MARKERS: readonly (readonly [Language, Markers])[] = [
  ['ts', { outer: ['package.json', 'pnpm-workspace.yaml'] }],
  ['go', { outer: ['go.work', 'go.mod'], own: ['go.mod'], workspace: 'go.work' }],
  ['rust', { outer: ['Cargo.toml'] }],
  ['python', { outer: ['pyproject.toml', 'setup.cfg', 'setup.py'] }],
  ['terraform', { outer: ['*.tf', '*.tofu', '.terraform.lock.hcl'], own: ['.terraform.lock.hcl'] }],
];

function directoriesWith(files: readonly string[], names: readonly string[]): Set<string> {
  const isMarker = matcher(names);
  return new Set(files.filter((file) => isMarker(path.posix.basename(file))).map((file) => path.posix.dirname(file)));
}

function rootsOf(files: readonly string[], { outer, own = [], workspace }: Markers): string[] {
  const marked = directoriesWith(files, outer);
  const standalone = directoriesWith(files, own);
  const workspaces = directoriesWith(files, workspace === undefined ? [] : [workspace]);
  return [...marked].filter((directory) => {
    const enclosing = standalone.has(directory) ? workspaces : marked;
    return !ancestorsOf(directory).some((above) => above !== directory && enclosing.has(above));
  });
}

/**
 * Names a target after its directory. It avoids names that are taken, and those of slots, which `--only` would confuse.
 */
export function targetName(pack: Language, root: string, taken: ReadonlySet<string>): string {
  const words = (text: string): string => (text.toLowerCase().match(/[a-z\d]+/g) ?? [pack]).join('-');
  const [short, long] = [words(path.posix.basename(root)), words(root)];
  const isFree = (name: string): boolean => !taken.has(name) && !isSlot(name) && name !== 'repo';
  return [short, long, `${long}-${pack}`].find(isFree) ?? `${long}-${taken.size + 1}`;
}

/**
 * Proposes targets from a project's files, which are from its root. It proposes none when the only candidate is the
 * root itself, or when there is no candidate.
 */
export function proposeTargets(files: readonly string[]): Target[] {
  const candidates = files.filter((file) => asideDirectoryOf(file) === undefined);
  const found = MARKERS.flatMap(([pack, markers]) => rootsOf(candidates, markers).map((root) => ({ pack, root })));
  if (found.length === 1 && found[0]?.root === '.') return [];
  if (candidates.some(matcher(['**/*.{sh,bash}']))) found.push({ pack: 'bash', root: '.' });
  const taken = new Set<string>();
  return found.map(({ pack, root }) => {
    const name = targetName(pack, root, taken);
    taken.add(name);
    return { name, pack, root };
  });
}
