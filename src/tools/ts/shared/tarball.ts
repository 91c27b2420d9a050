import fs from 'node:fs';
import path from 'node:path';

import { isDirectory } from '../../../lib/fs/files.ts';
import { ancestorsOf, isInside } from '../../../lib/fs/paths.ts';
import { isRecord, stringAt, valueAt } from '../../../lib/unknown.ts';
import { UserError } from '../../../model/errors.ts';
import type { PackageManager } from '../../../model/slots.ts';
import { plugAndPlayFile } from '../../../project/find-upward.ts';
import { readPackageJson } from '../../../project/package-json.ts';
import type { Package } from '../../../project/workspace.ts';
import type { AdapterDefinition, RunContext, Scope } from '../../adapter.ts';
import { nonBlankLines } from '../../shared/parsing.ts';
import { isClassicYarn, managerProgram } from './manager.ts';

/** What every check of the tarball shares. Yarn always runs `prepack`, so under Yarn these checks run one at a time. */
export const PACKS_TARBALL = {
  alsoUses: (scope) => [managerProgram(scope)],
  exclusive: ({ packageManager }) => (packageManager === 'yarn' ? 'packing' : undefined),
} satisfies Partial<AdapterDefinition>;

/**
 * Lifecycle scripts stay off: `build` has already run, and building again would replace files that other checks are
 * reading.
 */
function packArgs(context: RunContext, directory: string): string[] {
  const file = path.join(directory, 'package.tgz');
  const byManager: Record<PackageManager, string[]> = {
    pnpm: ['pack', '--config.ignore-scripts=true', '--pack-destination', directory],
    npm: ['pack', '--ignore-scripts', '--pack-destination', directory],
    yarn: isClassicYarn(context) ? ['pack', '--ignore-scripts', '--filename', file] : ['pack', '--out', file],
    bun: ['pm', 'pack', '--ignore-scripts', '--destination', directory],
  };
  return byManager[context.packageManager ?? 'npm'];
}

/** Packs a package as its own manager would publish it, outside the tree, and gives the tarball's path. */
export async function packTarball(context: RunContext, packageDirectory: string): Promise<string> {
  const directory = fs.mkdtempSync(path.join(context.scratchDir, 'pack-'));
  const program = managerProgram(context).bin;
  const { exitCode, stdout, stderr } = await context.capture(packArgs(context, directory), {
    program: program,
    cwd: packageDirectory,
  });
  const [tarball] = fs.readdirSync(directory);
  if (exitCode === 0 && tarball !== undefined) return path.join(directory, tarball);
  const cause = nonBlankLines(stdout + stderr)
    .slice(0, 4)
    .join(' ');
  throw new UserError(`${program} could not pack ${path.posix.join(packageDirectory, 'package.json')}: ${cause}`);
}

export interface Unpacked {
  /** The absolute path of the unpacked package. */
  readonly directory: string;
  /** The files in the tarball, from that directory. */
  readonly files: readonly string[];
  /** The published `package.json`. `publishConfig` and workspace ranges can make it differ from the source. */
  readonly manifest: unknown;
}

/** Unpacks a package's tarball at `directory`. */
export async function unpackTarball(
  context: RunContext,
  packageDirectory: string,
  directory: string,
): Promise<Unpacked> {
  const { parseTarGzip } = await import('nanotar');
  const entries = await parseTarGzip(fs.readFileSync(await packTarball(context, packageDirectory)));
  const files: string[] = [];
  for (const { name, type, data = new Uint8Array() } of entries) {
    const file = name.slice(name.indexOf('/') + 1);
    const destination = path.join(directory, file);
    if (type !== 'file' || !isInside(directory, destination)) continue;
    fs.mkdirSync(path.dirname(destination), { recursive: true });
    fs.writeFileSync(destination, data);
    files.push(file);
  }
  return { directory, files: files.toSorted(), manifest: readPackageJson(directory)?.raw };
}

export function runtimeDependencies(manifest: unknown): [name: string, range: unknown][] {
  return ['dependencies', 'optionalDependencies', 'peerDependencies'].flatMap((field) => {
    const table = valueAt(manifest, field);
    return Object.entries(isRecord(table) ? table : {});
  });
}

export function link(target: string, linkPath: string): void {
  if (fs.existsSync(linkPath)) return;
  fs.mkdirSync(path.dirname(linkPath), { recursive: true });
  fs.symlinkSync(fs.realpathSync(target), linkPath);
}

/** Installs the tarball under `consumer`, with only the dependencies that it declares, linked from the project's. */
export async function installTarball(
  context: RunContext,
  { directory, manifest }: Package,
  consumer: string,
): Promise<Unpacked & { name: string }> {
  const name = stringAt(manifest.raw, 'name') ?? 'package';
  const unpacked = await unpackTarball(context, directory, path.join(consumer, 'node_modules', name));
  const stores = ancestorsOf(path.join(context.cwd, directory)).map((above) => path.join(above, 'node_modules'));
  for (const [dependency] of runtimeDependencies(unpacked.manifest)) {
    const installed = stores.map((store) => path.join(store, dependency)).find(isDirectory);
    if (installed) link(installed, path.join(unpacked.directory, 'node_modules', dependency));
  }
  return { ...unpacked, name };
}

/** The `unavailable` of the checks that build a `node_modules` of their own. */
export function needsNodeModules(scope: Scope): string | undefined {
  return plugAndPlayFile(scope) && "it needs node_modules, which Yarn Plug'n'Play does not write";
}
