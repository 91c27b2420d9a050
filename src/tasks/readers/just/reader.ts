import path from 'node:path';

import { ancestorsOf } from '../../../lib/fs/paths.ts';
import { shellWord } from '../../../lib/text.ts';
import type { Task, TaskCall, TaskFile, TaskLine, TaskReader, TaskSource } from '../../task.ts';
import { commandLineOf } from '../shared/command-line.ts';
import { projectPath, type Spend, workLimit } from '../shared/files.ts';
import { allFound, defaultTasks, tasksNamed } from '../shared/names.ts';
import { ignoringFailure, isKnown, isPosixShell, knownEnv, unknownValue } from '../shared/values.ts';
import { evaluate, interpolate, type JustLookup, stringOf, type Tokens } from './expressions.ts';
import { groupsOf, type Justfile, type JustRecipe, readJustfile } from './justfile.ts';

const NAMES = ['justfile', 'Justfile', 'JUSTFILE', '.justfile'];
const MAX_DEPTH = 100;

interface JustParameter {
  readonly name: string;
  readonly isExported: boolean;
  /** `undefined` when the caller must give it. */
  readonly fallback: Tokens | undefined;
}

function parametersOf({ parameters }: JustRecipe): JustParameter[] {
  const groups = groupsOf(parameters);
  return groups.flatMap(([name = ''], index) => {
    const before = groups.slice(Math.max(0, index - 2), index).map(([token]) => token);
    if (!/^\w[\w-]*$/.test(name) || before.at(-1) === '=') return [];
    const call = groups[index + 3]?.[0] === '(' ? (groups[index + 3] ?? []) : [];
    const given = groups[index + 1]?.[0] === '=' ? [...(groups[index + 2] ?? []), ...call] : undefined;
    return [
      { name, isExported: before.at(-1) === '$', fallback: given ?? (before.includes('*') ? ["''"] : undefined) },
    ];
  });
}

/** `home` is the way from where the recipe runs to its justfile's directory. */
function lookupIn(
  { variables }: Justfile,
  parameters: readonly JustParameter[],
  home: string,
  spend: Spend,
): JustLookup {
  const functions = new Map([
    ['os()', 'linux'],
    ['os_family()', 'unix'],
    ['just_executable()', 'just'],
  ]);
  const lookup = (name: string, active: readonly string[], own: readonly JustParameter[]): string | undefined => {
    if (/^(justfile|invocation)_(dir|directory)\(\)$/.test(name)) return home;
    const index = own.findIndex((parameter) => parameter.name === name);
    const tokens = index < 0 ? variables.get(name) : own[index]?.fallback;
    if (!tokens || active.length > MAX_DEPTH || (index < 0 && active.includes(name))) return functions.get(name);
    // A default sees the parameters before it, and a variable sees none.
    const value = evaluate(tokens, (other) =>
      lookup(other, index < 0 ? [...active, name] : active, own.slice(0, Math.max(0, index))),
    );
    spend(value.length + tokens.length);
    return value;
  };
  return (name) => lookup(name, [], parameters);
}

function bodyOf({ body, attributes }: JustRecipe, { settings }: Justfile, lookup: JustLookup): TaskLine[] {
  const program = (tokens: Tokens | undefined): string =>
    tokens?.flatMap((token) => stringOf(token) ?? []).join(' ') ?? '';
  const shebang = body[0]?.startsWith('#!') ? interpolate(body[0].slice(2), lookup) : undefined;
  const interpreter = attributes.get('script');
  const script = interpreter ? program(interpreter) || program(settings.get('script-interpreter')) || 'sh' : shebang;
  const shell = script ?? (program(settings.get('shell')) || 'sh');
  const reason = attributes.has('confirm') ? 'it asks before it runs' : undefined;
  const notRun = reason ?? (isPosixShell(shell) ? undefined : `it is run by ${shell.trim()}`);
  if (script !== undefined)
    return [{ text: interpolate(body.slice(shebang === undefined ? 0 : 1).join('\n'), lookup), notRun }];
  return body
    .join('\n')
    .replaceAll(/\\\n[ \t]*/g, '')
    .split('\n')
    .flatMap((line) => {
      const [prefix = ''] = /^(@-?|-@?)?/.exec(line) ?? [];
      const text = interpolate(line.slice(prefix.length), lookup).trim();
      return /^(#.*)?$/.test(text) ? [] : [{ text: prefix.includes('-') ? ignoringFailure(text) : text, notRun }];
    });
}

function taskOf(recipe: JustRecipe, justfile: Justfile, file: string, spend: Spend): Task {
  const { name, attributes, dependencies } = recipe;
  const { base, dir } = path.posix.parse(file);
  const home = dir || '.';
  const places = [justfile.settings.get('working-directory'), attributes.get('working-directory')];
  const place = path.posix.join(
    ...places.map((tokens) =>
      tokens && !attributes.has('no-cd') ? evaluate(tokens, lookupIn(justfile, [], '.', spend)) : '.',
    ),
  );
  const directory = projectPath(home, place);
  const parameters = parametersOf(recipe);
  const lookup = lookupIn(justfile, parameters, path.posix.relative(`/${directory ?? home}`, `/${home}`) || '.', spend);
  const exportsAll = justfile.settings.get('export')?.[0] === 'true';
  const exported = [
    ...(exportsAll ? justfile.variables.keys() : justfile.exported),
    ...parameters.filter(({ isExported }) => isExported || exportsAll).map((parameter) => parameter.name),
  ];
  const env = knownEnv(
    Object.fromEntries(exported.map((variable) => [variable, lookup(variable) ?? unknownValue(variable)])),
  );
  const body = bodyOf(recipe, justfile, lookup).map((line) => ({
    ...line,
    env,
    directory,
    notRun: line.notRun ?? (directory ? undefined : 'it runs outside the project'),
  }));

  // A dependency that takes arguments, or that runs after the recipe, stands as a call of just.
  const program = ['just', ...(NAMES.includes(base) ? [] : ['-f', base])];
  const callLine = (group: Tokens): TaskLine => {
    const [called = '', ...args] = group.length === 1 ? group : group.slice(1, -1);
    const words = [...program, called, ...groupsOf(args).map((tokens) => evaluate(tokens, lookup))];
    return { text: words.map((word) => (isKnown(word) ? shellWord(word) : unknownValue('just_argument'))).join(' ') };
  };
  const split = dependencies.includes('&&') ? dependencies.indexOf('&&') : dependencies.length;
  const before = groupsOf(dependencies.slice(0, split)).map((group) =>
    group.length === 3 ? group.slice(1, 2) : group,
  );
  const isPlain = (group: Tokens): boolean => group.length === 1 && justfile.recipes.has(group[0] ?? '');
  const canStart = !attributes.has('confirm') && parameters.every(({ fallback }) => fallback !== undefined);
  const recipes = [...justfile.recipes.values()];
  return {
    kind: 'just',
    file,
    name,
    aliases: [...justfile.aliases].filter(([, target]) => target === name).map(([alias]) => alias),
    directory: home,
    prerequisites: before.filter(isPlain).flat(),
    lines: [
      ...before.filter((group) => !isPlain(group)).map(callLine),
      ...body,
      ...groupsOf(dependencies.slice(split + 1)).map(callLine),
    ],
    start: canStart ? [...program, name] : undefined,
    isDefault: recipe === (recipes.find((other) => other.attributes.has('default')) ?? recipes[0]),
  };
}

function read(file: string, project: TaskSource): TaskFile {
  const justfile = readJustfile(file, project);
  const spend = workLimit(file);
  spend(justfile.recipes.size ** 2);
  return {
    tasks: [...justfile.recipes.values()].map((recipe) => taskOf(recipe, justfile, file, spend)),
    unread: justfile.unread,
  };
}

function callOf(words: readonly string[], from: string): TaskCall | undefined {
  // Every word after the first recipe is a recipe or an argument, even one that looks like a flag.
  const first = words.findIndex(
    (word, index) => index > 0 && !/^-|=/.test(word) && !/^(-f|--justfile|--color)$/.test(words[index - 1] ?? ''),
  );
  const line = commandLineOf(first < 0 ? words : words.slice(0, first), ['just'], ['justfile|f', 'color']);
  const flags = words.slice(1, first < 0 ? undefined : first).filter((word) => word.startsWith('-'));
  if (
    !line ||
    !flags.every((flag) => /^(-[fqv]+|--(justfile|color|quiet|verbose|yes|unstable|timestamp)(=.*)?)$/.test(flag))
  )
    return undefined;
  const rest = first < 0 ? [] : words.slice(first);
  const end = rest.findIndex((word) => !/^\w[\w-]*$/.test(word));
  const names = end < 0 ? rest : rest.slice(0, Math.max(1, end));
  const named = line.valuesOf('justfile').flatMap((file) => projectPath(from, file) ?? []);
  return {
    files: line.has('justfile')
      ? named
      : ancestorsOf(from || '.').flatMap((directory) => NAMES.map((name) => path.posix.join(directory, name))),
    args: [...line.operands, ...rest.slice(names.length)],
    select: (tasks) =>
      allFound(names.length === 0 ? [defaultTasks(tasks)] : names.map((name) => tasksNamed(tasks, name))),
  };
}

export const just: TaskReader = { kind: 'just', files: NAMES.map((name) => `**/${name}`), read, callOf };
