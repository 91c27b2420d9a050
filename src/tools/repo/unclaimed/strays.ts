import path from 'node:path';

import { matcher } from '../../../lib/fs/globs.ts';
import type { Language } from '../../../model/slots.ts';
import { isSample } from '../../../project/samples.ts';
import { crateDirectories } from '../../../toolchain/cargo-manifests.ts';
import { mainModules } from '../../../toolchain/go-modules.ts';
import type { Scope } from '../../adapter.ts';
import { LANGUAGE_PACKS } from '../../language-packs.ts';
import type { Pack } from '../../pack.ts';
import { ownerOf } from '../../shared/members.ts';

type StrayScope = Pick<Scope, 'cwd' | 'files' | 'env'>;

interface WorkspaceKind {
  readonly manifest: string;
  /** Absolute. */
  members(place: StrayScope): string[];
}

/** These tools pass over a module or crate that is under their directory but no member of its workspace. */
export const WORKSPACES: Partial<Record<Language, WorkspaceKind>> = {
  go: { manifest: 'go.mod', members: mainModules },
  rust: { manifest: 'Cargo.toml', members: crateDirectories },
};

/** A project inside the root's, which the checks of the root do not reach. */
export interface Stray {
  readonly language: string;
  /** From the root. */
  readonly manifest: string;
}

/** Go keeps a test's input in `testdata`, and the others beside the test. Fuzzing needs a nightly Rust. */
const TEST_INPUT = /(^|\/)(tests?|e2e|bench(es|marks?)?|fuzz)\//;

/** By convention it only pins the versions of tools, and never builds. */
const TOOL_PINS = /(^|\/)tools\.go$/;

function straysOf(
  { name, markers, extensions }: Pack,
  workspace: WorkspaceKind | undefined,
  place: StrayScope,
): Stray[] {
  const { cwd, files } = place;
  const isMarker = matcher(markers);
  // Every plan asks this of every file, and an ending is far quicker to test than a glob.
  const endings = markers.map((glob) => glob.replace(/^\*/, ''));
  const manifests = Map.groupBy(
    files.filter((file) => endings.some((ending) => file.endsWith(ending)) && isMarker(path.posix.basename(file))),
    (file) => path.posix.dirname(file),
  );
  const isAtRoot = manifests.delete('.');
  if (manifests.size === 0 || (isAtRoot && !workspace)) return [];
  const members = new Set(isAtRoot ? workspace?.members(place) : []);
  const directories = new Set(manifests.keys());
  const sources = files.filter((file) => extensions.includes(path.extname(file)) && !TOOL_PINS.test(file));
  const withSources = new Set(sources.map((file) => ownerOf(file, directories)));
  return [...manifests]
    .filter(([directory]) => withSources.has(directory) && !members.has(path.join(cwd, directory)))
    .flatMap(([, [manifest]]) => manifest ?? [])
    .filter((manifest) => !isSample(manifest) && (name === 'go' || !TEST_INPUT.test(manifest)))
    .map((manifest) => ({ language: name, manifest }));
}

/** What a project without targets leaves unchecked: a module or crate outside its workspace, or another language. */
export function straysIn(place: StrayScope): Stray[] {
  return Object.values(LANGUAGE_PACKS).flatMap((pack) =>
    pack.name === 'repo' || pack.name === 'bash' ? [] : straysOf(pack, WORKSPACES[pack.name], place),
  );
}
