import fs from 'node:fs';
import path from 'node:path';

import { isDirectory, isFile, readStart } from '../lib/fs/files.ts';
import { stringAt } from '../lib/unknown.ts';
import { TOOL_NODE_VARIABLE } from '../model/names.ts';
import type { ProgramSpec, ResolvedProgram } from '../model/program.ts';
import { packageDirectories } from '../project/find-upward.ts';
import { readPackageJson } from '../project/package-json.ts';
import type { Pin, PinContext } from './pin.ts';
import { throughYarn } from './plug-and-play.ts';

/** The project has dependencies, and nothing is installed, as in a fresh clone. */
export function awaitsInstall(context: PinContext): boolean {
  const directories = packageDirectories(context);
  return (
    directories.some((directory) => Object.keys(readPackageJson(directory)?.dependencies ?? {}).length > 0) &&
    !directories.some(
      (directory) => isDirectory(path.join(directory, 'node_modules')) || isFile(path.join(directory, '.pnp.cjs')),
    )
  );
}

function isNodeScript(file: string): boolean {
  const head = readStart(file, 64);
  return /\.[cm]?js$/.test(file) || /^#!.*\bnode\b/.test(head.toString('latin1'));
}

/** The package's own entry point, which spares a shell shim and pins the Node that runs it. */
function fromPackage(spec: ProgramSpec, link: string, node: string): ResolvedProgram | undefined {
  const manifest = readPackageJson(link)?.raw;
  const entry = stringAt(manifest, 'bin', spec.bin) ?? stringAt(manifest, 'bin');
  if (entry === undefined) return undefined;
  const packageDir = fs.realpathSync(link);
  const program = spec.native?.(packageDir) ?? path.join(packageDir, entry);
  if (!isFile(program)) return undefined;
  const store = /^.*\/node_modules\/\.pnpm(?=\/)/.exec(packageDir)?.[0];
  const version = stringAt(manifest, 'version');
  return {
    bin: spec.bin,
    command: isNodeScript(program) ? [node, program] : [program],
    pinSource: 'js-lockfile',
    evidence: [path.join(link, 'package.json')],
    // pnpm's shim lets a tool find the plugins that are hoisted in its store.
    env: store === undefined ? undefined : { NODE_PATH: `${store}/node_modules` },
    ...(version === undefined ? {} : { version }),
  };
}

function installedIn(directory: string, spec: ProgramSpec, { env }: PinContext): ResolvedProgram | undefined {
  const node = env[TOOL_NODE_VARIABLE] || process.execPath;
  const fromOwnPackage = spec.npm && fromPackage(spec, path.join(directory, 'node_modules', spec.npm), node);
  if (fromOwnPackage) return fromOwnPackage;
  const shim = path.join(directory, 'node_modules', '.bin', spec.bin);
  return isFile(shim) ? { bin: spec.bin, command: [shim], pinSource: 'js-lockfile' } : undefined;
}

/** A package that the project installs. */
export const jsLockfilePin: Pin = async (spec, context) => {
  if (context.staticOnly || (spec.npm === undefined && !spec.ambient) || spec.bin.includes('/')) return undefined;
  const directories = packageDirectories(context);
  const declaredAs = spec.npm ?? spec.bin;
  const declared = directories.map((directory) => readPackageJson(directory)?.dependencies[declaredAs]).find(Boolean);

  const fromArchive = declared && throughYarn(spec.bin, declaredAs, declared, context);
  if (fromArchive) return fromArchive;

  for (const directory of directories) {
    const installed = installedIn(directory, spec, context);
    if (installed) return installed;
  }
  if (declared === undefined) return undefined;
  return {
    bin: spec.bin,
    missing: `package.json pins ${declaredAs} ${declared}, but it is not installed`,
    install: `${context.packageManager ?? 'npm'} install`,
    pinSource: 'js-lockfile',
  };
};
