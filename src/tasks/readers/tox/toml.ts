import { isRecord, valueAt } from '../../../lib/unknown.ts';
import { type Spend, workLimit } from '../shared/files.ts';
import { listOf, recordOf, scalarText, textsOf } from '../shared/values.ts';
import { COMMAND_KEYS, markedUnknown, substitute, type ToxConfig, type ToxEnvironment } from './environment.ts';
import { expandNames } from './ini.ts';

const MAX_DEPTH = 20;

function environmentOf(name: string, config: unknown, spend: Spend): ToxEnvironment {
  const rawIn = (environment: string, key: string): unknown =>
    [key, key.replace('_', '')]
      .map((form) => valueAt(config, 'env', environment, form) ?? valueAt(config, 'env_run_base', form))
      .find((value) => value !== undefined);
  const at = (keys: readonly string[]): unknown => valueAt(config, ...keys.slice(keys[0] === 'tool' ? 2 : 0));

  /** Makes the substitutions in a value, and those that tables with a `replace` key ask for. */
  const resolve = (value: unknown, depth: number): unknown => {
    spend(typeof value === 'string' ? value.length : 0);
    if (depth > MAX_DEPTH) return markedUnknown('tox');
    const inner = (other: unknown): unknown => resolve(other, depth + 1);
    if (Array.isArray(value)) {
      return value.flatMap((item) =>
        valueAt(item, 'extend') === true || item === '{posargs}' ? listOf(inner(item) || []) : [inner(item)],
      );
    }
    if (typeof value === 'string') {
      return substitute(value, {
        name,
        variable: (variable) => {
          const assigned = scalarText(valueAt(rawIn(name, 'set_env'), variable));
          return assigned === value ? undefined : scalarText(inner(assigned));
        },
        reference: (section, key) => scalarText(inner(at([...section.split('.'), key]))),
      });
    }
    if (!isRecord(value)) return value;
    if (value.replace === undefined)
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(item)]));
    if (value.replace === 'posargs') return inner(value.default ?? []);
    if (value.replace === 'env') return inner(value.default) ?? markedUnknown(textsOf(value.name).join(''));
    if (value.replace !== 'ref') return markedUnknown('tox');
    return (
      inner(value.of ? at(textsOf(value.of)) : rawIn(scalarText(value.env) ?? name, scalarText(value.key) ?? '')) ??
      markedUnknown('tox')
    );
  };
  const setting = (key: string): unknown => resolve(rawIn(name, key), 0);
  const texts = (key: string): string[] => textsOf(listOf(setting(key)).flat());
  return {
    commands: COMMAND_KEYS.flatMap((key) => listOf(setting(key))).map((command) => textsOf(listOf(command).flat())),
    changeDir: texts('change_dir').join(''),
    env: Object.fromEntries(
      listOf(setting('set_env'))
        .flatMap((table) => Object.entries(recordOf(table)))
        .map(([key, value]) => [key, textsOf(value).join('')]),
    ),
    deps: texts('deps'),
    extras: texts('extras'),
    dependencyGroups: texts('dependency_groups'),
    labels: texts('labels'),
    ignoresOutcome: setting('ignore_outcome') === true,
  };
}

export function tomlConfig(config: unknown, file: string): ToxConfig {
  const spend = workLimit(file);
  // A table in the list generates a matrix of Python versions, which the base environment stands for.
  const names = listOf(valueAt(config, 'env_list') ?? valueAt(config, 'envlist')).map(
    (item) => scalarText(item) ?? 'py',
  );
  return {
    envList: expandNames(names.join(','), spend),
    declared: Object.keys(recordOf(valueAt(config, 'env'))),
    labels: Object.fromEntries(
      Object.entries(recordOf(valueAt(config, 'labels'))).map(([label, list]) => [label, textsOf(list)]),
    ),
    environment: (name) => environmentOf(name, config, spend),
  };
}
