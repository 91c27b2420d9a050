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
  /** Gives the absolute directory of each member. */
  members(scope: StrayScope): string[];
}

/** The tools of Go and Rust skip a module or crate that is under their directory but is not in its workspace. */
export const WORKSPACES: Partial<Record<Language, WorkspaceKind>> = {
  go: { manifest: 'go.mod', members: mainModules },
  rust: { manifest: 'Cargo.toml', members: crateDirectories },
};

/** A project inside the root's, which the checks of the root do not reach. */
export interface Stray {
  readonly language: string;
  /** The path of its manifest, from the project root. */
  readonly manifest: string;
}

/** Outside Go, a manifest in these directories is a test's input, or a fuzz crate that needs nightly Rust. */
const TEST_INPUT = /(^|\/)(tests?|e2e|bench(es|marks?)?|fuzz)\//;

/** By convention, `tools.go` only pins the versions of tools, and is never built. */
const TOOL_PINS = /(^|\/)tools\.go$/;

function straysOf(
  { name, markers, extensions }: Pack,
  workspace: WorkspaceKind | undefined,
  scope: StrayScope,
): Stray[] {
  const { cwd, files } = scope;
  const isMarker = matcher(markers);
  // This runs on every file for every plan, and a suffix is far quicker to test than a glob.
  const endings = markers.map((glob) => glob.replace(/^\*/, ''));
  const manifests = Map.groupBy(
    files.filter((file) => endings.some((ending) => file.endsWith(ending)) && isMarker(path.posix.basename(file))),
    (file) => path.posix.dirname(file),
  );
  const isAtRoot = manifests.delete('.');
  if (manifests.size === 0 || (isAtRoot && !workspace)) return [];
  const members = new Set(isAtRoot ? workspace?.members(scope) : []);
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
export function straysIn(scope: StrayScope): Stray[] {
  return Object.values(LANGUAGE_PACKS).flatMap((pack) =>
    pack.name === 'repo' || pack.name === 'bash' ? [] : straysOf(pack, WORKSPACES[pack.name], scope),
  );
}
