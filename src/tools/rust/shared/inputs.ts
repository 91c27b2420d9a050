import path from 'node:path';

import { readText } from '../../../lib/fs/files.ts';
import { entriesOf, statAt } from '../../../lib/fs/lenient.ts';
import { ancestorsOf, isInside } from '../../../lib/fs/paths.ts';
import { splitLines } from '../../../lib/text.ts';
import { crateDirectories } from '../../../toolchain/cargo-manifests.ts';
import type { RunContext } from '../../adapter.ts';
import { dependOnLoaded, pathsUnder } from '../../shared/loaded-files.ts';
import { type BuildScriptRun, type CargoBuild, type CrateArtifact, parseBuilds } from './diagnostics.ts';

const isLocal = ({ package_id: id }: CrateArtifact): boolean => /(^|\()path\+file:/.test(id);

/** Not `path.resolve`, which drops a `..` that follows a link. */
const from = (directory: string, file: string): string => (path.isAbsolute(file) ? file : `${directory}/${file}`);

/** rustc names it after the crate, with the hash that ends the artifact's name or, for a build script, its directory's. */
function depInfoOf({ target, filenames: [file = ''] }: CrateArtifact): string | undefined {
  const hash = /-([\da-f]{16})(\.[^/]+|\/[^/]+)?$/.exec(file)?.[1];
  return readText(path.join(path.dirname(file), `${target.name.replaceAll('-', '_')}-${hash}.d`));
}

/** The files that rustc read for one artifact, or `undefined` when it left no record. */
function sourcesOf(artifact: CrateArtifact): string[] | undefined {
  // Each file is also a rule with no prerequisite.
  const names = splitLines(depInfoOf(artifact) ?? '')
    .filter((line) => line.endsWith(':') && !line.startsWith('# '))
    .map((line) => line.slice(0, -1).replaceAll(String.raw`\ `, ' '));
  const entry = path.resolve(artifact.target.src_path);
  // A member is compiled from the root of its workspace, and any other crate from its own directory.
  const crate = path.dirname(artifact.manifest_path);
  const start = ancestorsOf(crate).find((directory) => names.some((name) => path.resolve(directory, name) === entry));
  return start === undefined ? undefined : names.map((name) => from(start, name));
}

/** What makes cargo run a build script again, or `undefined` when it always does. */
function triggersOf({ out_dir: outDir }: BuildScriptRun, owner: CrateArtifact, root: string): string[] | undefined {
  const output = readText(path.join(outDir, '../output'));
  if (output === undefined) return undefined;
  const crate = path.dirname(owner.manifest_path);
  const named = [...output.matchAll(/^\s*cargo::?rerun-if-changed=(.*)$/gm)].map(([, file = '']) =>
    from(crate, file.trimEnd()),
  );
  if (named.length > 0) return named.every(statAt) ? named.flatMap(pathsUnder) : undefined;
  if (!isLocal(owner) || isInside(root, crate)) return [];
  // With none named, any file of the crate does.
  return entriesOf(crate).flatMap(({ name }) =>
    /^(target|\.git)$/.test(name) ? [] : pathsUnder(path.join(crate, name)),
  );
}

/** Cargo finds targets by their place, and a manifest may inherit from a workspace above it. */
function layoutOf(crate: string): string[] {
  const manifests = ancestorsOf(crate).map((directory) => path.join(directory, 'Cargo.toml'));
  return [...manifests, ...['build.rs', 'src/lib.rs'].map((name) => path.join(crate, name))];
}

/** Every path that cargo looks at to tell whether this build is still fresh. */
function inputsOf({ artifacts, scripts }: CargoBuild, context: RunContext): string[] | undefined {
  const owners = new Map(artifacts.map((artifact) => [artifact.package_id, artifact]));
  const lists = [
    ...artifacts.map((artifact) => {
      const sources = sourcesOf(artifact);
      if (isLocal(artifact)) return sources;
      // Cargo takes a downloaded crate's own files never to change.
      const crate = path.dirname(artifact.manifest_path);
      return sources && [artifact.manifest_path, ...sources.filter((file) => !isInside(crate, file))];
    }),
    ...scripts.map((script) => {
      const owner = owners.get(script.package_id);
      return owner && triggersOf(script, owner, context.root);
    }),
  ];
  if (lists.includes(undefined)) return undefined;
  const built = artifacts.filter(isLocal).map(({ manifest_path: manifest }) => path.dirname(manifest));
  const outside = [...new Set([...built, ...crateDirectories(context)])].filter(
    (crate) => !isInside(context.root, crate),
  );
  const isGenerated = (file: string): boolean => scripts.some(({ out_dir: outDir }) => file.startsWith(`${outDir}/`));
  return [...lists.flatMap((list) => list ?? []).filter((file) => !isGenerated(file)), ...outside.flatMap(layoutOf)];
}

function lastBuildIn(output: string): CargoBuild | undefined {
  try {
    return parseBuilds(output).at(-1);
  } catch {
    // The adapter's parser fails the check, and says why.
    return undefined;
  }
}

/** Runs `compile`, and makes the result depend on what it read outside the tree. */
export async function watchingInputs(context: RunContext, compile: () => Promise<number>): Promise<number> {
  const began = Date.now();
  const exitCode = await compile();
  if (!context.useCache) return exitCode;
  const build = lastBuildIn(context.printed());
  // Cargo does not say what a crate that failed to compile has read.
  const inputs = build?.succeeded ? inputsOf(build, context) : undefined;
  if (inputs) dependOnLoaded(context, inputs, began);
  else context.neverReplay('cargo would compile a crate or run a build script again');
  return exitCode;
}
