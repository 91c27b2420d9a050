import path from 'node:path';

import { parseToml } from '../../../lib/formats/toml.ts';
import { shellWord } from '../../../lib/text.ts';
import { stringAt, valueAt } from '../../../lib/unknown.ts';
import type { Task, TaskCall, TaskFile, TaskLine, TaskReader, TaskSource } from '../../task.ts';
import { commandLineOf } from '../shared/command-line.ts';
import { projectPath, textOf } from '../shared/files.ts';
import { allFound, defaultTasks, tasksInGroup, tasksNamed } from '../shared/names.ts';
import { ignoringFailure, isKnown, knownEnv } from '../shared/values.ts';
import { isPythonName, MARK, TOX_ROOT, type ToxConfig, type ToxEnvironment } from './environment.ts';
import { iniConfig } from './ini.ts';
import { tomlConfig } from './toml.ts';

const NAMES = ['tox.ini', 'tox.toml', 'pyproject.toml', 'setup.cfg'];

function configOf(file: string, project: TaskSource): ToxConfig | undefined {
  const text = textOf(file, project);
  const name = path.posix.basename(file);
  if (!name.endsWith('.toml'))
    return name !== 'setup.cfg' || /^\[tox:tox\]/m.test(text) ? iniConfig(text, file) : undefined;
  if (name !== 'pyproject.toml') return tomlConfig(parseToml(text, file), file);
  const table = /\btox\b/.test(text) ? valueAt(parseToml(text, file), 'tool', 'tox') : undefined;
  const legacy = stringAt(table, 'legacy_tox_ini');
  if (legacy !== undefined) return iniConfig(legacy, file);
  return table === undefined ? undefined : tomlConfig(table, file);
}

function withRoot(text: string, root: string): string {
  return text.replaceAll(`${TOX_ROOT}/`, root === '.' ? './' : `${root}/`).replaceAll(TOX_ROOT, root);
}

function linesOf({ commands, changeDir, env, ignoresOutcome }: ToxEnvironment, home: string): TaskLine[] {
  // A directory that tox makes for the run is not there without it.
  const directory = projectPath(home, withRoot(changeDir, '.')) ?? home;
  const root = path.posix.relative(`/${directory}`, `/${home}`) || '.';
  const variables = knownEnv(
    Object.fromEntries(Object.entries(env).map(([name, value]) => [name, withRoot(value, root)])),
  );
  const quote = (word: string): string =>
    withRoot(word, root)
      .split(MARK)
      .map((part, index) => (index % 2 === 1 ? part : part && shellWord(part)))
      .join('') || "''";
  return commands
    .filter((words) => words.length > 0)
    .map(([first = '', ...args]): TaskLine => {
      const text = [first.replace(/^[-!]/, '') || [], args].flat().map(quote).join(' ');
      const checked = first.startsWith('!') ? `! ${text}` : text;
      return {
        text: first.startsWith('-') || ignoresOutcome ? ignoringFailure(checked) : checked,
        directory,
        env: variables,
      };
    });
}

function requirementsOf({ deps, extras, dependencyGroups }: ToxEnvironment): string[] {
  return [
    ...deps.map((dep) =>
      withRoot(dep, '.')
        .replaceAll(MARK, '')
        .replace(/^(-[rce])\s*/, '$1 '),
    ),
    ...(extras.length > 0 ? [`-e .[${extras.join(',')}]`] : []),
    ...dependencyGroups.map((group) => `--group ${group}`),
  ];
}

function read(file: string, project: TaskSource): TaskFile {
  const config = configOf(file, project);
  if (!config) return { tasks: [], unread: [] };
  const directory = path.posix.dirname(file);
  const listed = config.envList.length > 0 ? config.envList : ['py'];
  const all = [...new Set([...listed, ...config.declared])].filter((name) => !name.startsWith('.'));
  const environments = (all.some(isPythonName) ? all : ['py', ...all]).map((name) => {
    const settings = config.environment(name);
    const labels = Object.keys(config.labels).filter((label) => config.labels[label]?.includes(name));
    return { name, settings, labels: [...labels, ...settings.labels], lines: linesOf(settings, directory) };
  });
  const taken = new Set<string>();
  const tasks = [...Map.groupBy(environments, ({ lines }) => JSON.stringify(lines)).values()].flatMap(
    (group): Task[] => {
      const names = group.map(({ name }) => name);
      const last = group.findLast(({ name }) => listed.includes(name)) ?? group.at(-1);
      // The base environment alone is left out when it has nothing to run.
      if (!last || (last.lines.length === 0 && names.join() === 'py')) return [];
      const isTest =
        names.includes('test') ||
        (last.lines.length > 0 && names.some(isPythonName) && !all.includes('test') && !taken.has('test'));
      const name = isTest ? 'test' : last.name;
      taken.add(name);
      return [
        {
          kind: 'tox',
          file,
          name,
          aliases: names.filter((other) => other !== name),
          groups: [...new Set(group.flatMap(({ labels }) => labels))],
          directory,
          lines: last.lines,
          isDefault: names.some((other) => listed.includes(other)),
          requirements: requirementsOf(last.settings),
        },
      ];
    },
  );
  return { tasks, unread: [] };
}

function environmentTasks(tasks: readonly Task[], name: string): Task[] {
  if (name === 'ALL') return [...tasks];
  if (name === 'py' || !isKnown(name)) return defaultTasks(tasks);
  const named = tasksNamed(tasks, name);
  // tox takes any Python version, listed or not.
  return named.length === 0 && isPythonName(name) ? tasksNamed(tasks, 'test') : named;
}

function callOf(words: readonly string[], from: string): TaskCall | undefined {
  const end = words.includes('--') ? words.indexOf('--') : words.length;
  const line = commandLineOf(
    words.slice(0, end),
    ['tox'],
    [
      'env|e',
      'label|m',
      'factor|f',
      'conf|c',
      'override|x',
      'workdir',
      'installpkg',
      'result-json',
      'colored',
      'runner',
    ],
  );
  if (!line || line.has('notest', 'n', 'version', 'help', 'h', 'l', 'a', 'listenvs', 'showconfig')) return undefined;
  if (/^(l|list|c|config|d|devenv|e|exec|de|depends|q|quickstart|schema)$/.test(line.operands[0] ?? ''))
    return undefined;
  const conf = line.valuesOf('conf').at(-1) ?? '.';
  const files = (/\.(ini|toml|cfg)$/.test(conf) ? [conf] : NAMES.map((name) => `${conf}/${name}`)).flatMap(
    (name) => projectPath(from, name) ?? [],
  );
  // Further labels and factors follow the first as plain words.
  const extra = line.operands.filter(
    (word) => !/^(r|run|p|run-parallel|le|legacy|true|false|auto|all|\d+)$/.test(word),
  );
  const listed = (option: string): string[] =>
    (line.has(option) ? [...line.valuesOf(option), ...(option === 'env' ? [] : extra)] : []).flatMap((value) =>
      value.split(','),
    );
  const withFactor = (tasks: readonly Task[], factor: string): Task[] =>
    isKnown(factor)
      ? tasks.filter((task) => [task.name, ...(task.aliases ?? [])].some((name) => `-${name}-`.includes(`-${factor}-`)))
      : defaultTasks(tasks);
  return {
    files,
    args: words.slice(end + 1),
    select(tasks) {
      const found = [
        ...listed('env').map((name) => environmentTasks(tasks, name)),
        ...listed('label').map((label) => (isKnown(label) ? tasksInGroup(tasks, label) : defaultTasks(tasks))),
        ...listed('factor').map((factor) => withFactor(tasks, factor)),
      ];
      return allFound(found.length === 0 ? [defaultTasks(tasks)] : found);
    },
  };
}

export const tox: TaskReader = { kind: 'tox', files: NAMES.map((name) => `**/${name}`), read, callOf };
