import path from 'node:path';

import { truncate } from '../../../lib/text.ts';
import type { Task, TaskCall, TaskFile, TaskLine, TaskReader, TaskSource, Unread } from '../../task.ts';
import { commandLineOf } from '../shared/command-line.ts';
import { projectPath } from '../shared/files.ts';
import { allFound, defaultTasks, tasksNamed } from '../shared/names.ts';
import { ignoringFailure, isKnown, isPosixShell, knownEnv } from '../shared/values.ts';
import { Makefile, type MakeRule } from './makefile.ts';

const NAMES = ['GNUmakefile', 'makefile', 'Makefile'];
const PREFIXES = /^[\s@+-]*/;

function isTask(target: string): boolean {
  return !/^\.[^/]*$|%/.test(target) && isKnown(target);
}

function linesOf(makefile: Makefile, target: string, rule: MakeRule): TaskLine[] {
  if (rule.recipe.length === 0) return [];
  const scope = makefile.variables.child();
  const exported = new Set(makefile.exported);
  for (const assignment of makefile.targetVariables.get(target) ?? []) {
    scope.assign(assignment);
    if (assignment.isExported) exported.add(assignment.name);
  }
  scope.set('@', target);
  scope.set('<', rule.prerequisites[0] ?? '');
  scope.set('^', [...new Set(rule.prerequisites)].join(' '));
  const names = [...(makefile.rules.has('.EXPORT_ALL_VARIABLES') ? makefile.assigned : []), ...exported];
  const env = knownEnv(Object.fromEntries(names.map((name) => [name, scope.get(name) && scope.expand(`$(${name})`)])));
  const shell = scope.expand('$(SHELL)');
  const notRun = isPosixShell(shell) || !isKnown(shell) ? undefined : `its shell is ${shell}`;

  // A variable made by `define` may hold several lines. Each takes the prefixes of the line that uses it.
  const commands = rule.recipe.flatMap((line) => {
    const outer = PREFIXES.exec(line)?.[0] ?? '';
    const parts = scope.expand(line).split(/(?<!\\)\n/);
    return parts.map((part) => ({
      text: part.replace(PREFIXES, '').trimEnd(),
      mayFail: [outer, part].some((text) => /^[\s@+]*-/.test(text)),
    }));
  });
  const script = { text: commands.map(({ text }) => text).join('\n'), mayFail: commands[0]?.mayFail };
  return (makefile.rules.has('.ONESHELL') ? [script] : commands)
    .filter(({ text }) => !/^(#.*)?$/.test(text))
    .map(({ text, mayFail }) => ({ text: mayFail ? ignoringFailure(text) : text, env, notRun }));
}

/** Names the targets with prerequisites that may be checks, but that only make can work out. */
function hiddenPrerequisites(file: string, { rules }: Makefile): Unread[] {
  const patterns = [...rules]
    .filter(
      ([target, rule]) =>
        /^[\w-]*%[\w-]*$/.test(target) && (target !== '%' || rule.prerequisites.some((name) => name.includes('%'))),
    )
    .map(([target]) => target);
  const fitsPattern = (name: string): boolean =>
    patterns
      .map((pattern) => pattern.split('%'))
      .some(([start = '', end = '']) => name.startsWith(start) && name.endsWith(end));
  const isHidden = (name: string): boolean =>
    isKnown(name)
      ? /^[\w%-]+$/.test(name) && !rules.get(name)?.recipe.length && fitsPattern(name)
      : !/make_(shell|wildcard)|\//.test(name);
  const targets = [...rules.keys()]
    .filter((target) => /^[\w:-]+$/.test(target))
    .filter((target) => rules.get(target)?.prerequisites.some(isHidden));
  return targets.length === 0
    ? []
    : [{ file, reason: `only make can work out the prerequisites of ${truncate(targets.join(', '), 200)}` }];
}

function read(file: string, project: TaskSource): TaskFile {
  const makefile = new Makefile(file, project);
  const rules = new Map([...makefile.rules].filter(([target]) => isTask(target)));
  const goal = makefile.variables.get('.DEFAULT_GOAL') ? makefile.variables.expand('$(.DEFAULT_GOAL)').trim() : '';
  const { base, dir } = path.posix.parse(file);
  const tasks = [...rules].map(([name, rule], index): Task => ({
    kind: 'make',
    file,
    name,
    directory: dir || '.',
    prerequisites: [...new Set([...rule.prerequisites, ...rule.orderOnly])].filter((other) => rules.has(other)),
    lines: linesOf(makefile, name, rule),
    start: ['make', ...(NAMES.includes(base) ? [] : ['-f', base]), name],
    isDefault: goal === '' ? index === 0 : goal === name,
  }));
  return { tasks, unread: [...makefile.unread, ...hiddenPrerequisites(file, makefile)] };
}

function callOf(words: readonly string[], from: string): TaskCall | undefined {
  // The number after these flags is optional.
  const plain = words.filter(
    (word, index) => !(/^(-[jl]|--jobs)$/.test(words[index - 1] ?? '') && /^[\d$]/.test(word)),
  );
  const line = commandLineOf(
    plain.filter((word) => !/^-[jlO]/.test(word)),
    ['make', 'gmake'],
    ['directory|C', 'file|f', 'makefile', 'include-dir|I', 'old-file|o', 'what-if|W'],
  );
  if (
    !line ||
    line.has(
      'n',
      'dry-run',
      'just-print',
      'q',
      'question',
      't',
      'touch',
      'i',
      'ignore-errors',
      'v',
      'version',
      'h',
      'help',
    )
  )
    return undefined;
  const directory = line
    .valuesOf('directory')
    .reduce<string | undefined>((parent, next) => parent && projectPath(parent, next), from || '.');
  if (directory === undefined) return undefined;
  const named = [...line.valuesOf('file'), ...line.valuesOf('makefile')];
  const files = (named.length > 0 ? named : NAMES).flatMap((name) => projectPath(directory, name) ?? []);
  // A task runs beside its file, which is not where make would run a file from another directory.
  if (named.length > 1 || path.posix.dirname(files[0] ?? '/') !== directory) return undefined;
  const goals = line.operands.filter((word) => !word.includes('='));
  return {
    files,
    args: line.operands.filter((word) => word.includes('=')),
    select: (tasks) =>
      allFound(goals.length === 0 ? [defaultTasks(tasks)] : goals.map((goal) => tasksNamed(tasks, goal))),
  };
}

export const make: TaskReader = { kind: 'make', files: NAMES.map((name) => `**/${name}`), read, callOf };
