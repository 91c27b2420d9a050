import path from 'node:path';

import semver from 'semver';

import { NODE_VERSION } from '../../../../generators/blocks/node-version.ts';
import { MANAGER_PINS } from '../../../../generators/blocks/ts/versions.ts';
import { readText } from '../../../lib/fs/files.ts';
import { stringAt, valueAt } from '../../../lib/unknown.ts';
import type { Install } from '../../../model/install.ts';
import { PACKAGE_MANAGERS } from '../../../model/slots.ts';
import { findUpward, packageDirectories } from '../../../project/find-upward.ts';
import { readPackageJson } from '../../../project/package-json.ts';
import { checkoutOf } from '../../../project/root.ts';
import { directives } from '../../../toolchain/go-modules.ts';
import { projectEntries, shortName } from '../../../toolchain/mise-config.ts';
import type { Repository } from '../../../discovery/projects.ts';
import { type ExistingWorkflow, inputValues } from './existing.ts';

// The workflow sets up the versions that the repository uses. It names a file where it can, and so follows later edits.

interface VersionSearch extends Pick<Repository, 'root' | 'env'> {
  /** The directory of the install; absolute. */
  readonly cwd: string;
  readonly workflows: readonly ExistingWorkflow[];
}

/** An action takes paths from the top of the checkout. */
const fromTop = ({ root }: VersionSearch, file: string): string => path.relative(checkoutOf(root), file);

const textOf = (file: string | undefined): string => (file && readText(file)) ?? '';

const order = (version: string): semver.SemVer | string => semver.coerce(version) ?? '0.0.0';
const newest = (versions: readonly string[]): string | undefined =>
  versions.toSorted((a, b) => semver.rcompare(order(a), order(b)))[0];

/** The nearest `package.json` that sets the key, and its value. */
function inPackageJson(search: VersionSearch, ...keys: string[]): { file: string; value: unknown } | undefined {
  return packageDirectories(search)
    .map((at) => ({ file: path.join(at, 'package.json'), value: valueAt(readPackageJson(at)?.raw, ...keys) }))
    .find(({ value }) => value !== undefined);
}

const settingOf = (search: VersionSearch, ...keys: string[]): string | undefined =>
  stringAt(inPackageJson(search, ...keys)?.value);

/** The version in `.tool-versions` or a mise file. */
const managedVersion = (search: VersionSearch, tool: string): string | undefined =>
  projectEntries(search).find(({ key, version }) => shortName(key) === tool && /^\d/.test(version))?.version;

function findNode(search: VersionSearch): { version: string; file?: string | undefined } {
  const file = findUpward(search, '.nvmrc', '.node-version');
  const named = /^[ \t]*([^\s#]+)/m.exec(textOf(file))?.[1];
  if (named) return { version: named, file };
  const [managed, volta] = [managedVersion(search, 'node'), inPackageJson(search, 'volta', 'node')];
  if (managed) return { version: managed };
  if (volta) return { version: String(volta.value), file: volta.file };
  // `engines` is often an open range, and the workflows say which version in it is tested.
  const range = settingOf(search, 'engines', 'node');
  const engines = range && semver.validRange(range) ? range : undefined;
  const fits = (version: string): boolean => !semver.validRange(version) || semver.intersects(version, engines ?? '*');
  const tested = newest(inputValues(search.workflows, 'actions/setup-node', 'node-version').filter(fits));
  return { version: tested ?? (engines && !semver.satisfies(NODE_VERSION, engines) ? engines : NODE_VERSION) };
}

/** pnpm 11 ignores these settings of pnpm 10, and then refuses the build scripts that they allow. */
const PNPM_10_SETTINGS = /^(only|ignored|never)BuiltDependencies\s*:/m;
const PNPM_BY_LOCKFILE: Readonly<Record<string, string>> = { '5.3': '6', '5.4': '7', '6.0': '8', '6.1': '8' };

function pnpmByFiles(search: VersionSearch): string {
  const format = /^lockfileVersion:\s*["']?([\d.]+)/m.exec(textOf(findUpward(search, 'pnpm-lock.yaml')))?.[1];
  const settings = textOf(findUpward(search, 'pnpm-workspace.yaml'));
  const isFor10 = PNPM_10_SETTINGS.test(settings) || inPackageJson(search, 'pnpm') !== undefined;
  const isForLatest = !isFor10 && (format === undefined || /^allowBuilds\s*:/m.test(settings));
  // Every version from 9 on writes one format, and 10 is the last that installs with no list of allowed builds.
  return PNPM_BY_LOCKFILE[format ?? ''] ?? (isForLatest ? MANAGER_PINS.pnpm.version : '10');
}

/** The version of a package manager that `packageManager` does not name. */
function managerVersion(search: VersionSearch, tool: string, inWorkflows: readonly string[]): string | undefined {
  const declared = inPackageJson(search, 'devEngines', 'packageManager')?.value;
  const developed = stringAt(declared, 'name') === tool ? stringAt(declared, 'version') : undefined;
  return developed ?? settingOf(search, 'volta', tool) ?? managedVersion(search, tool) ?? newest(inWorkflows);
}

function pnpmSetup(search: VersionSearch): Partial<Install> {
  // The action fails when it is given a version and package.json names another.
  const named = inPackageJson(search, 'packageManager');
  if (named) return { inputs: { package_json_file: fromTop(search, named.file) } };
  const declared = managerVersion(search, 'pnpm', inputValues(search.workflows, 'pnpm/action-setup', 'version'));
  const [guess, range] = [pnpmByFiles(search), settingOf(search, 'engines', 'pnpm') ?? '*'];
  return { version: declared ?? (!semver.validRange(range) || semver.intersects(guess, range) ? guess : range) };
}

/** Corepack follows `packageManager`, and otherwise starts Yarn 1, which follows `yarnPath`. */
function yarnSetup(search: VersionSearch): Partial<Install> {
  if (inPackageJson(search, 'packageManager') || /^yarnPath:/m.test(textOf(findUpward(search, '.yarnrc.yml'))))
    return {};
  const format = /^__metadata:\s+version: (\d+)/m.exec(textOf(findUpward(search, 'yarn.lock')))?.[1];
  const byLockfile = format && ({ 4: '2', 5: '3', 6: '3' }[format] ?? '4');
  return { version: managerVersion(search, 'yarn', []) ?? byLockfile };
}

function bunSetup(search: VersionSearch): Partial<Install> {
  const file = findUpward(search, '.bun-version') ?? inPackageJson(search, 'packageManager')?.file;
  if (file) return { inputs: { 'bun-version-file': fromTop(search, file) } };
  const tested = inputValues(search.workflows, 'oven-sh/setup-bun', 'bun-version');
  const version = managerVersion(search, 'bun', tested) ?? settingOf(search, 'engines', 'bun');
  return version ? { inputs: { 'bun-version': version } } : {};
}

/** One Go builds every module, so it is the newest that any of them asks for. */
function goSetup(searches: readonly VersionSearch[]): Partial<Install> {
  const files = searches.flatMap((search) => {
    const file = findUpward(search, 'go.work', 'go.mod');
    const version = file && directives(file, 'go')[0]?.[0];
    return file && version ? [{ file: fromTop(search, file), version }] : [];
  });
  const wanted = newest(files.map(({ version }) => version));
  const file = files.find(({ version }) => version === wanted)?.file;
  return file ? { inputs: { 'go-version-file': file, 'cache-dependency-path': '**/go.sum' } } : {};
}

/** uv reads `.python-version` by itself, in each project, and the action's input would override that. */
function uvSetup(search: VersionSearch, searches: readonly VersionSearch[]): Partial<Install> {
  if (searches.some((one) => findUpward(one, '.python-version'))) return {};
  const actions = ['actions/setup-python', 'astral-sh/setup-uv'];
  const tested = actions.flatMap((action) => inputValues(search.workflows, action, 'python-version'));
  const version = managedVersion(search, 'python') ?? newest(tested.filter((one) => /^\d+\.\d+(\.\d+)?$/.test(one)));
  return version ? { inputs: { 'python-version': version } } : {};
}

const SETUPS: Readonly<Record<string, (search: VersionSearch, all: readonly VersionSearch[]) => Partial<Install>>> = {
  pnpm: pnpmSetup,
  yarn: yarnSetup,
  bun: bunSetup,
  go: (search, all) => (managedVersion(search, 'go') ? {} : goSetup(all)),
  uv: uvSetup,
};

/** Gives each install its tool's version, and puts an install of Node first. */
export function withVersions(
  installs: readonly Install[],
  { root, env }: Repository,
  workflows: readonly ExistingWorkflow[],
): Install[] {
  const searchIn = (directory: string): VersionSearch => ({ root, env, workflows, cwd: path.join(root, directory) });
  const versioned = installs.map((install) => {
    const all = installs.filter(({ tool }) => tool === install.tool).map(({ directory }) => searchIn(directory));
    return { ...install, ...SETUPS[install.tool]?.(searchIn(install.directory), all) };
  });
  const first = installs.find(({ tool }) => PACKAGE_MANAGERS.some((name) => name === tool));
  // Without an npm project, only checkride needs Node.
  if (!first) return versioned;
  const search = searchIn(first.directory);
  const { version, file } = findNode(search);
  const inputs = {
    ...(file ? { 'node-version-file': fromTop(search, file) } : { 'node-version': version }),
    // The action's own cache fails without a lockfile.
    ...(first.commands.includes('npm install') && { 'package-manager-cache': false }),
  };
  return [{ tool: 'node', version, inputs, directory: '.', commands: [] }, ...versioned];
}
