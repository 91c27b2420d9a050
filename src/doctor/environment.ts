import path from 'node:path';

import { readToml } from '../lib/formats/toml.ts';
import { isDirectory, isFile } from '../lib/fs/files.ts';
import { findBase } from '../lib/git/changes.ts';
import { tryGit } from '../lib/git/git.ts';
import { stringAt, valueAt } from '../lib/unknown.ts';
import { UserError } from '../model/errors.ts';
import type { Io } from '../model/io.ts';
import type { Plan } from '../model/plan.ts';
import type { PackageManager } from '../model/slots.ts';
import { packageDirectories } from '../project/find-upward.ts';
import { readPackageJson } from '../project/package-json.ts';
import { findGitRoot } from '../project/root.ts';
import type { RunPaths } from '../project/run-paths.ts';
import { findOnPath } from '../toolchain/path.ts';
import { findTool } from '../tools/registry.ts';
import { observeBuild } from './build.ts';
import type { DoctorObservation } from './observation.ts';

/** A TypeScript project's `mise.toml` is advice: the project works without mise. */
function advisedVersion({ root, pinsFile }: RunPaths, tool: string): string | undefined {
  const pin = valueAt(readToml(pinsFile ?? path.join(root, 'mise.toml')), 'tools', tool);
  return typeof pin === 'string' ? pin : stringAt(pin, 'version');
}

function observeNode(paths: RunPaths): DoctorObservation {
  const running = process.versions.node;
  const advised = advisedVersion(paths, 'node');
  const differs = advised !== undefined && /^\d/.test(advised) && !`${running}.`.startsWith(`${advised}.`);
  return {
    name: 'node',
    status: differs ? 'advice' : 'ok',
    detail: differs ? `${running}, but mise.toml pins ${advised}` : running,
  };
}

async function observeGit({ root }: RunPaths, { env, signal }: Io): Promise<DoctorObservation> {
  const version = (await tryGit({ cwd: root, env, signal }, '--version'))?.replace('git version', '').trim();
  if (version === undefined) return { name: 'git', status: 'problem', detail: 'not installed. Install git.' };
  if (findGitRoot(root) !== undefined) return { name: 'git', status: 'ok', detail: version };
  return {
    name: 'git',
    status: 'advice',
    detail: `${version}, but this is not a repository. --changed, guard and recover need "git init".`,
  };
}

/** The manager is never started, because under Corepack even asking for its version may download it. */
function observeManager(paths: RunPaths, { env }: Io, manager: PackageManager): DoctorObservation {
  const found = findOnPath(manager, { ...paths, cwd: paths.root, env });
  const advised = advisedVersion(paths, manager);
  const pin = advised === undefined ? '' : ` (mise.toml pins ${advised})`;
  if (found !== undefined) return { name: manager, status: 'ok', detail: found + pin };
  return {
    name: manager,
    status: paths.staticOnly ? 'advice' : 'problem',
    detail: `not on PATH. Run: npm install -g ${manager}${advised ? `@${advised}` : ''}`,
  };
}

function observeInstall({ root, staticOnly }: RunPaths, manager: PackageManager): DoctorObservation {
  const directories = packageDirectories({ root, cwd: root });
  const development = Object.keys(Object(valueAt(readPackageJson(root)?.raw, 'devDependencies')));
  const regular = Object.keys(Object(valueAt(readPackageJson(root)?.raw, 'dependencies')));
  const isInstalled = (name: string): boolean =>
    directories.some(
      (directory) =>
        isDirectory(path.join(directory, 'node_modules', name)) || isFile(path.join(directory, '.pnp.cjs')),
    );
  const missing = [...regular, ...development].filter((name) => !isInstalled(name));
  if (missing.length === 0) return { name: 'install', status: 'ok', detail: 'every dependency is installed' };
  const named = missing.slice(0, 3).join(', ') + (missing.length > 3 ? ` and ${missing.length - 3} more` : '');
  return {
    name: 'install',
    status: staticOnly ? 'advice' : 'problem',
    detail: `${named} not installed. Run: ${manager} install`,
  };
}

/** The programs that a check's tool takes from `PATH`, which no pin covers. */
function observePrerequisites(paths: RunPaths, { env }: Io, { checks }: Plan): DoctorObservation[] {
  const active = checks.filter(({ skip }) => skip === undefined);
  const observations = active.flatMap((check) => {
    const programs = findTool(check.adapter ?? '')?.prerequisites?.programs ?? [];
    return programs.map(({ bin, install }): DoctorObservation => {
      const found = findOnPath(bin, { ...paths, cwd: paths.root, env });
      if (found !== undefined) return { name: bin, status: 'ok', detail: found };
      const detail = `not on PATH, and ${check.name} needs it. Run: ${install}`;
      return { name: bin, status: check.onRequest ? 'advice' : 'problem', detail };
    });
  });
  return observations.filter(({ name }, index) => observations.findIndex((other) => other.name === name) === index);
}

export async function observeEnvironment(paths: RunPaths, io: Io, plan: Plan): Promise<DoctorObservation[]> {
  const { packageManager } = plan;
  return [
    observeNode(paths),
    ...observeBuild(paths.root),
    await observeGit(paths, io),
    ...(packageManager ? [observeManager(paths, io, packageManager), observeInstall(paths, packageManager)] : []),
    ...observePrerequisites(paths, io, plan),
  ];
}

/** A run that is given a base stops when it cannot find it, as in a shallow clone. */
export async function observeBase(
  { root }: RunPaths,
  { env, signal }: Io,
  given?: string,
): Promise<DoctorObservation[]> {
  const ref = given ?? (env['CHECKRIDE_BASE'] || undefined);
  if (ref === undefined) return [];
  try {
    const base = await findBase({ cwd: root, env, signal }, ref);
    return [{ name: 'base', status: 'ok', detail: `${base.ref} (${base.sha.slice(0, 7)})` }];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [{ name: 'base', status: 'problem', detail: error.message }];
  }
}
