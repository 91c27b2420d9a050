// Merges what the plugins, nx.json, package.json and project.json say of each target, the last being the strongest.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';

import { matcher } from '../../../lib/fs/globs.ts';
import { isRecord, stringAt, stringsIn, valueAt } from '../../../lib/unknown.ts';
import type { InferredTarget, TargetConfig } from './plugins.ts';
import { matchProjects, type NxProject } from './projects.ts';

export const RUN_COMMANDS = 'nx:run-commands';
const RUN_SCRIPT = 'nx:run-script';
/** In a list, this stands for the inherited one. */
const INHERITED = '...';

export interface NxTarget {
  readonly project: NxProject;
  readonly name: string;
  readonly file: string;
  /** A target without one only runs its dependencies. */
  readonly executor: string | undefined;
  /** With those of its default configuration. */
  readonly options: Readonly<Record<string, unknown>>;
  readonly dependsOn: readonly unknown[];
}

const tableAt = (value: unknown, ...keys: readonly string[]): TargetConfig => {
  const found = valueAt(value, ...keys);
  return isRecord(found) ? found : {};
};

/** `command` is short for an executor and an option. */
function spelledOut({ command, ...config }: TargetConfig): TargetConfig {
  if (command === undefined) return config;
  return { ...config, executor: RUN_COMMANDS, options: { ...tableAt(config, 'options'), command } };
}

/** Whether two say nothing different about what runs. */
function areCompatible(left: TargetConfig, right: TargetConfig): boolean {
  const identityOf = (config: TargetConfig): unknown[] => {
    const { command, commands, script } = tableAt(config, 'options');
    return [config['executor'], config['executor'] && (command ?? commands ?? script)];
  };
  const others = identityOf(right);
  return identityOf(left).every((part, index) => !part || !others[index] || isDeepStrictEqual(part, others[index]));
}

function merge(base: TargetConfig, own: TargetConfig): TargetConfig {
  if (!areCompatible(base, own)) return own;
  const inherited = [base['dependsOn'] ?? INHERITED].flat();
  const configurations = Object.keys({ ...tableAt(base, 'configurations'), ...tableAt(own, 'configurations') });
  const joined = (...keys: readonly string[]): TargetConfig => ({
    ...tableAt(base, ...keys),
    ...tableAt(own, ...keys),
  });
  return {
    ...base,
    ...own,
    options: joined('options'),
    configurations: Object.fromEntries(configurations.map((name) => [name, joined('configurations', name)])),
    dependsOn: [own['dependsOn'] ?? INHERITED].flat().flatMap((entry) => (entry === INHERITED ? inherited : [entry])),
  };
}

/** The entries of `targetDefaults` for a target: those for its executor, or else for its name, or else for a glob. */
function defaultsFor(
  defaults: TargetConfig,
  project: NxProject,
  name: string,
  config: TargetConfig,
  plugin?: string,
): TargetConfig[] {
  const executor = stringAt(config, 'executor');
  const globs = Object.keys(defaults).filter((key) => key.includes('*') && matcher([key])(name));
  const applies = ({ filter }: TargetConfig): boolean => {
    const patterns = stringsIn(valueAt(filter, 'projects'));
    const isOther = (key: string, own: string | undefined): boolean => (stringAt(filter, key) ?? own) !== own;
    if (isOther('executor', executor) || isOther('plugin', plugin)) return false;
    return patterns.length === 0 || matchProjects(patterns, [project]).length > 0;
  };
  const entries = [executor ?? name, name, ...globs.toSorted((left, right) => right.length - left.length)]
    .map((key) => [valueAt(defaults, key)].flat().filter(isRecord).filter(applies))
    .find((each) => each.length > 0);
  return (entries ?? []).map(spelledOut).filter((entry) => areCompatible(config, entry));
}

export function targetsOf(project: NxProject, inferred: readonly InferredTarget[], nxJson: unknown): NxTarget[] {
  const { directory, manifest, config } = project;
  const layersIn = (name: string, targets: TargetConfig): InferredTarget[] =>
    Object.keys(targets).map((key) => ({
      name: key,
      file: path.posix.join(directory, name),
      config: tableAt(targets, key),
    }));
  const included = valueAt(manifest?.raw, 'nx', 'includedScripts');
  const scripts = included === undefined ? Object.keys(manifest?.scripts ?? {}) : stringsIn(included);
  const written = [
    ...layersIn(
      'package.json',
      Object.fromEntries(scripts.map((script) => [script, { executor: RUN_SCRIPT, options: { script } }])),
    ),
    ...layersIn('package.json', tableAt(manifest?.raw, 'nx', 'targets')),
    ...layersIn('project.json', tableAt(config, 'targets')),
  ];
  const merged = (layers: readonly InferredTarget[]): TargetConfig =>
    layers.map((each) => spelledOut(each.config)).reduce(merge, {});

  return [...Map.groupBy([...inferred, ...written], ({ name }) => name)].map(([name, layers]) => {
    const fromPlugins = layers.filter(({ plugin }) => plugin !== undefined);
    const [base, own] = [merged(fromPlugins), merged(layers.slice(fromPlugins.length))];
    const defaults = defaultsFor(
      tableAt(nxJson, 'targetDefaults'),
      project,
      name,
      merge(base, own),
      fromPlugins.at(-1)?.plugin,
    );
    const whole = [...defaults, own].reduce(merge, areCompatible(base, own) ? base : {});
    const executor = stringAt(whole, 'executor');
    return {
      project,
      name,
      file: layers.at(-1)?.file ?? '',
      executor: executor === 'nx:noop' ? undefined : executor,
      options: {
        ...tableAt(whole, 'options'),
        ...tableAt(whole, 'configurations', stringAt(whole, 'defaultConfiguration') ?? ''),
      },
      dependsOn: [whole['dependsOn'] ?? []].flat().filter((entry) => entry !== INHERITED),
    };
  });
}

/** Whether a target only runs the package script of its name. */
export function isPackageScript({ executor, options, name }: NxTarget): boolean {
  return executor === RUN_SCRIPT && isDeepStrictEqual(options, { script: name });
}
