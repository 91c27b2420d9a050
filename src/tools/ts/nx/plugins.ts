// The targets that Nx's plugins infer from the configs of tools.
import path from 'node:path';

import { matcher } from '../../../lib/fs/globs.ts';
import { ancestorsOf } from '../../../lib/fs/paths.ts';
import { entriesAtAnyDepth, isRecord, stringAt, stringsIn, valueAt } from '../../../lib/unknown.ts';
import type { Workspace } from '../../../project/workspace.ts';
import { tryReadConfig } from '../../shared/config-reader.ts';
import { runnerVersion } from '../shared/task-graph.ts';
import { emitsOutput } from '../tsc/emit.ts';
import type { NxProject } from './projects.ts';

/** A target as Nx's files spell it. */
export type TargetConfig = Readonly<Record<string, unknown>>;

export interface InferredTarget {
  readonly name: string;
  /** The config that it is inferred from, from the top of the workspace. */
  readonly file: string;
  readonly config: TargetConfig;
  readonly plugin?: string;
}

interface PluginContext {
  readonly project: NxProject;
  readonly options: unknown;
  readonly workspace: Workspace;
  readonly nxMajor: number;
  /** The workspace links its packages and joins them with TypeScript's project references. */
  readonly hasReferences: boolean;
}

const fileIn = ({ project }: PluginContext, file: string): string => path.posix.join(project.directory, file);
const pathOf = (context: PluginContext, file: string): string =>
  path.join(context.workspace.location, fileIn(context, file));
const textOf = (context: PluginContext, file: string): string =>
  context.workspace.source.readText(pathOf(context, file)) ?? '';
const has = ({ project }: PluginContext, file: string): boolean => project.files.includes(file);

const configNamed = ({ project }: PluginContext, stem: string): string | undefined =>
  project.files.find((file) => file.replace(/\.config\.[cm]?[jt]s$/, '') === stem && file !== stem);

function target(
  context: PluginContext,
  name: string,
  file: string,
  command: string,
  more: TargetConfig = {},
): InferredTarget {
  const { env, ...rest } = more;
  return {
    name,
    file: fileIn(context, file),
    config: { command, options: { cwd: context.project.directory, env }, ...rest },
  };
}

const ESLINT_CONFIG = /^(eslint\.config\.[cm]?[jt]s|\.eslintrc(\.(c?js|ya?ml|json))?)$/;

function eslint(context: PluginContext): InferredTarget[] {
  const { project, workspace, options } = context;
  const [config] = ancestorsOf(project.directory).flatMap((directory) =>
    workspace.source
      .list(path.join(workspace.location, directory))
      .flatMap((name) =>
        ESLINT_CONFIG.test(name) ? path.posix.relative(project.directory, `${directory}/${name}`) : [],
      ),
  );
  const sources = ['src', 'lib'].find((name) => project.files.some((file) => file.startsWith(`${name}/`)));
  const operand = project.directory === '.' ? sources && `./${sources}` : '.';
  if (!config || !operand || !project.files.some((file) => /\.([cm]?[jt]sx?|html|vue)$/.test(file))) return [];
  const env = config.includes('.eslintrc') ? { ESLINT_USE_FLAT_CONFIG: 'false' } : undefined;
  return [target(context, stringAt(options, 'targetName') ?? 'lint', config, `eslint ${operand}`, { env })];
}

/** Jest loads a config in TypeScript through ts-node, which Nx gives these options. */
export const JEST_ENV: Readonly<Record<string, string>> = {
  TS_NODE_COMPILER_OPTIONS: '{"moduleResolution":"node10","module":"commonjs","customConditions":null}',
};

function jest(context: PluginContext): InferredTarget[] {
  const config = configNamed(context, 'jest');
  if (config === undefined || textOf(context, config).includes('getJestProjects')) return [];
  const env = config.endsWith('ts') ? JEST_ENV : undefined;
  return [target(context, stringAt(context.options, 'targetName') ?? 'test', config, 'jest', { env })];
}

function vitest(context: PluginContext): InferredTarget[] {
  const config = configNamed(context, 'vitest') ?? configNamed(context, 'vite');
  if (config === undefined) return [];
  const text = textOf(context, config);
  const listsOthers = context.project.directory === '.' && /\bprojects\s*:/.test(text);
  // Nx runs the config to see whether it sets `test`. Test files are a sign that one which it imports does.
  const hasTests =
    /\btest\b/.test(text) || context.project.files.some((file) => /\.(test|spec)\.[cm]?[jt]sx?$/.test(file));
  if (listsOthers || !(hasTests || config.startsWith('vitest'))) return [];
  const command = stringAt(context.options, 'testMode') === 'run' ? 'vitest run' : 'vitest';
  return [target(context, stringAt(context.options, 'testTargetName') ?? 'test', config, command)];
}

/** `tsconfig` is the one that build mode names, or `''` for none. Without it, the compiler runs with `--noEmit`. */
function typecheck(
  context: PluginContext,
  name: string,
  compiler: string,
  builds: readonly InferredTarget[],
  tsconfig?: string,
): InferredTarget[] {
  if (tsconfig === undefined) {
    const own = ['tsconfig.app.json', 'tsconfig.lib.json', 'tsconfig.json'].find((file) => has(context, file));
    const project = own === 'tsconfig.json' ? '' : ` -p ${own}`;
    return own === undefined ? [] : [target(context, name, own, `${compiler}${project} --noEmit`)];
  }
  const file = tsconfig || 'tsconfig.json';
  if (!has(context, file)) return [];
  const named = tsconfig === '' ? '' : ` ${tsconfig}`;
  const command = `${compiler} --build${named} --emitDeclarationOnly`;
  return [target(context, name, file, command, { dependsOn: [...builds.map((each) => each.name), `^${name}`] })];
}

function vite(context: PluginContext): InferredTarget[] {
  const { options, nxMajor, hasReferences } = context;
  const tests = nxMajor < 23 ? vitest(context) : [];
  const config = configNamed(context, 'vite') ?? (nxMajor < 23 ? configNamed(context, 'vitest') : undefined);
  if (config === undefined || configNamed(context, 'react-router')) return tests;
  const text = textOf(context, config);
  const name = stringAt(options, 'buildTargetName') ?? 'build';
  const isBuildable = has(context, 'index.html') || /\b(lib|input|buildApp)\s*[:(]/.test(text);
  const builds = isBuildable ? [target(context, name, config, 'vite build', { dependsOn: [`^${name}`] })] : [];
  const compiler = stringAt(options, 'compiler') ?? (text.includes('plugin-vue') ? 'vue-tsc' : 'tsc');
  const checkName = valueAt(options, 'typecheckTargetName') ?? 'typecheck';
  // Nx 24 leaves plain tsc to the plugin for TypeScript.
  if (typeof checkName !== 'string' || (nxMajor >= 24 && compiler !== 'vue-tsc')) return [...tests, ...builds];
  return [...tests, ...builds, ...typecheck(context, checkName, compiler, builds, hasReferences ? '' : undefined)];
}

/** Nx builds a package with tsc unless its entry points are its sources. */
function exportsItsBuild({ manifest }: NxProject): boolean {
  const main =
    valueAt(manifest?.raw, 'exports', '.') ?? valueAt(manifest?.raw, 'exports') ?? valueAt(manifest?.raw, 'main');
  const entries = [main, ...entriesAtAnyDepth(main).map(([, value]) => value)].flatMap(stringsIn);
  return entries.length === 0 || entries.some((file) => !/(?<!\.d)\.[cm]?tsx?$|package\.json$|(^|\/)src\//.test(file));
}

function typescript(context: PluginContext): InferredTarget[] {
  const { options, project, workspace, hasReferences, nxMajor } = context;
  if (project.directory === '.') return [];
  const compiler = stringAt(options, 'compiler') ?? 'tsc';
  const name = stringAt(options, 'build', 'targetName') ?? 'build';
  const library = stringAt(options, 'build', 'configName') ?? 'tsconfig.lib.json';
  const isBuilt =
    valueAt(options, 'build') &&
    has(context, library) &&
    (valueAt(options, 'build', 'skipBuildCheck') || exportsItsBuild(project));
  const builds = isBuilt
    ? [target(context, name, library, `${compiler} --build ${library}`, { dependsOn: [`^${name}`] })]
    : [];

  const tsconfig = stringAt(options, 'typecheck', 'configName') ?? 'tsconfig.json';
  const isOff =
    valueAt(tryReadConfig(pathOf(context, tsconfig), workspace.source), 'nx', 'addTypecheckTarget') === false;
  if (isOff || valueAt(options, 'typecheck') === false || !has(context, tsconfig)) return builds;
  const usesBuildMode = hasReferences || nxMajor < 24;
  // Under `noEmit`, the target only prints that it is disabled.
  if (usesBuildMode && !emitsOutput(['--build', tsconfig], pathOf(context, '.'))) return builds;
  const named = nxMajor >= 24 && tsconfig === 'tsconfig.json' ? '' : tsconfig;
  const checkName = stringAt(options, 'typecheck', 'targetName') ?? 'typecheck';
  return [...builds, ...typecheck(context, checkName, compiler, builds, usesBuildMode ? named : undefined)];
}

const KNOWN: ReadonlyMap<string, (context: PluginContext) => InferredTarget[]> = new Map([
  ['@nx/eslint/plugin', eslint],
  ['@nx/jest/plugin', jest],
  ['@nx/js/typescript', typescript],
  ['@nx/vite/plugin', vite],
  ['@nx/vitest', vitest],
  ['@nx/vitest/plugin', vitest],
]);

/** The targets that the known plugins infer, and that are not worked out here. */
const OTHER_TARGETS = /^(dev|serve|serve-static|preview|build-deps|watch-deps)$/;
const OTHER_OPTIONS = /^(ci|dev|serve|preview|buildDeps|watchDeps)/;
/** Plugins, each with the targets that it never infers unless its options name them. */
const NEVER_INFERRED: readonly (readonly [plugin: RegExp, targets: RegExp])[] = [
  [/^@nx\/(next|nuxt|webpack|rspack|rollup|expo|react-native|docker)(\/plugin)?$/, /^(lint|test|typecheck)$/],
  [/^@nx\/(playwright|cypress|storybook)\/plugin$/, /^(lint|test|typecheck|build)$/],
];

export interface Plugins {
  /** A later target replaces an earlier one of its name. */
  targetsOf(project: NxProject): InferredTarget[];
  /** Whether a plugin may infer a target of this name that `targetsOf` does not give. */
  mayHide(name: string): boolean;
}

export function readPlugins(nxJson: unknown, workspace: Workspace, files: readonly string[]): Plugins {
  const read = (file: string): unknown => tryReadConfig(path.join(workspace.location, file), workspace.source);
  const nxMajor = runnerVersion(workspace, 'nx')?.major ?? Infinity;
  const isComposite = valueAt(read('tsconfig.base.json'), 'compilerOptions', 'composite') === true;
  const hasReferences = workspace.patterns.length > 0 && isComposite && read('tsconfig.json') !== undefined;
  const plugins = [valueAt(nxJson, 'plugins') ?? []].flat().map((entry) => {
    const [include = [], exclude = []] = ['include', 'exclude'].map((key) =>
      stringsIn(valueAt(entry, key)).filter(Boolean),
    );
    const [isIncluded, isExcluded] = [matcher(include.length > 0 ? include : ['**']), matcher(exclude)];
    return {
      plugin: (isRecord(entry) ? stringAt(entry, 'plugin') : stringsIn(entry)[0]) ?? '',
      options: valueAt(entry, 'options'),
      covers: (file: string): boolean => isIncluded(file) && !isExcluded(file),
    };
  });
  // Nx's starter for React lists this plugin, whether or not a project has its config.
  const idle = files.some((file) => /(^|\/)react-router\.config\./.test(file)) ? undefined : '@nx/react/router-plugin';
  return {
    targetsOf: (project) =>
      plugins.flatMap(({ plugin, options, covers }) =>
        (KNOWN.get(plugin)?.({ project, options, workspace, nxMajor, hasReferences }) ?? [])
          .filter(({ file }) => covers(path.posix.join(project.directory, path.posix.basename(file))))
          .map((each) => Object.assign(each, { plugin })),
      ),
    mayHide: (name) =>
      plugins.some(({ plugin, options }) => {
        if (plugin === idle) return false;
        const keys = entriesAtAnyDepth(options).flatMap(([key, value]) => (value === name.split('--')[0] ? key : []));
        if (KNOWN.has(plugin)) return OTHER_TARGETS.test(name) || keys.some((key) => OTHER_OPTIONS.test(key));
        return keys.length > 0 || !NEVER_INFERRED.some(([each, targets]) => each.test(plugin) && targets.test(name));
      }),
  };
}
