import path from 'node:path';

import picomatch from 'picomatch';

import { parseJsonc } from '../../lib/formats/json.ts';
import { parseToml } from '../../lib/formats/toml.ts';
import { shellWord } from '../../lib/text.ts';
import { valueAt } from '../../lib/unknown.ts';
import { isChore } from '../chores.ts';
import { parseShell, type ShellCommand } from '../shell.ts';
import type { Task, TaskCall, TaskFile, TaskLine, TaskReader, TaskSource } from '../task.ts';
import { commandLineOf } from './shared/command-line.ts';
import { mappingOf, projectPath, textOf } from './shared/files.ts';
import { runsOnlyKnownTools, scriptsIn } from './shared/known-tools.ts';
import { type FileSelection, filesLeftBy, LISTED_FILES, withListing, wordsInPatterns } from './shared/listing.ts';
import { allFound, tasksInGroup, tasksNamed, withUniqueNames } from './shared/names.ts';
import { knownEnv, listOf, recordOf, scalarText, textsOf, unknownValue } from './shared/values.ts';

type LefthookJob = Readonly<Record<string, unknown>>;

const NAMES = ['yml', 'yaml', 'json', 'jsonc', 'toml'].flatMap((extension) =>
  ['lefthook', '.lefthook', '.config/lefthook'].map((name) => `${name}.${extension}`),
);
const HOOKS = ['pre-commit', 'pre-push'];
/** lefthook takes the quotes around a placeholder as the way to quote each file. */
const FILES = /(["']?)(?<!\$)\{(?:(?:staged|push|all)_)?files\}\1/g;
const CANNOT_LIST = 'only lefthook can give it its files';

function configOf(file: string, project: TaskSource): Record<string, unknown> {
  if (file.endsWith('.toml')) return parseToml(textOf(file, project), file);
  return /\.jsonc?$/.test(file) ? recordOf(parseJsonc(textOf(file, project), file)) : mappingOf(file, project);
}

/** The jobs of a hook or a group, each with what it inherits. */
function jobsOf(group: LefthookJob, parent: LefthookJob): LefthookJob[] {
  return [
    ...listOf(group.jobs).map(recordOf),
    ...Object.entries(recordOf(group.commands)).map(([name, command]): LefthookJob => ({ name, ...recordOf(command) })),
    ...Object.entries(recordOf(group.scripts)).map(([script, settings]): LefthookJob => ({
      script,
      ...recordOf(settings),
    })),
  ].flatMap((own) => {
    const job = {
      ...own,
      root: own.root ?? parent.root,
      glob: own.glob ?? parent.glob,
      exclude: Array.isArray(own.exclude)
        ? [...listOf(parent.exclude), ...own.exclude]
        : (own.exclude ?? parent.exclude),
      skip: own.skip === true || parent.skip === true,
      env: { ...recordOf(parent.env), ...recordOf(own.env) },
    };
    return own.group === undefined ? [job] : jobsOf(recordOf(own.group), job);
  });
}

/** It takes paths from the job's `root`, though the patterns start at the top. */
function selectionOf({ glob = '**', exclude }: LefthookJob, prefix: string, config: LefthookJob): FileSelection {
  // In lefthook's default matcher, `*` also matches a slash.
  const options = { dot: true, nocase: true, bash: config.glob_matcher !== 'doublestar' };
  const isTaken = picomatch(textsOf(glob), options);
  const isLeftOut = picomatch(Array.isArray(exclude) ? textsOf(exclude) : [], options);
  return (files) => {
    const taken = files.map((file) => prefix + file).filter((file) => isTaken(file) && !isLeftOut(file));
    // An `exclude` that is no list is a regular expression.
    return filesLeftBy({ exclude: scalarText(exclude) }, taken).map((file) => file.slice(prefix.length));
  };
}

/** A known tool checks the whole directory. Another program gets its files, and a command that cannot is set aside. */
function linesOf(
  text: string,
  job: LefthookJob,
  directory: string,
  config: LefthookJob,
  project: TaskSource,
): TaskLine[] {
  const prefix = directory === '.' ? '' : `${directory}/`;
  const files = project.files.flatMap((file) => (file.startsWith(prefix) ? file.slice(prefix.length) : []));
  const lineOf = (command: ShellCommand): TaskLine => {
    const own = { text: command.text };
    if (isChore(command) || runsOnlyKnownTools([command], scriptsIn(directory, project)))
      return { text: command.text.replaceAll(FILES, '.') };
    if (job.stage_fixed === true) return { ...own, notRun: 'it rewrites files' };
    const count = command.text.match(FILES)?.length ?? 0;
    if (count === 0) return own;
    // The listing comes on standard input, which can be read once, and from the job's own directory.
    if (count > 1 || command.words.length === 0 || command.directory !== '.') return { ...own, notRun: CANNOT_LIST };
    try {
      const listed = command.text.replace(FILES, () => LISTED_FILES);
      return withListing(listed, selectionOf(job, prefix, config), files, wordsInPatterns(textsOf(job.glob)));
    } catch {
      return { ...own, notRun: 'only lefthook can read its `glob` or `exclude` pattern' };
    }
  };
  const { commands, syntaxError } = parseShell(text);
  if (syntaxError !== undefined) return [{ text }];
  const lines = commands.map(lineOf);
  let [done, rest] = ['', text];
  for (const [index, { text: written }] of commands.entries()) {
    const [start, line] = [rest.indexOf(written), lines[index]];
    done += rest.slice(0, start) + (line?.notRun === undefined ? line?.text : 'true');
    rest = rest.slice(start + written.length);
  }
  const setAside = lines.filter(({ notRun }) => notRun !== undefined);
  if (setAside.length > 0 && setAside.length === lines.length) return setAside;
  // A placeholder outside any command, as in an assignment, is still there.
  return (done + rest).replaceAll(/(^|\s)#.*/g, '').search(FILES) < 0
    ? [{ text: done + rest }, ...setAside]
    : [{ text, notRun: CANNOT_LIST }];
}

function taskOf(job: LefthookJob, hook: string, config: LefthookJob, file: string, project: TaskSource): Task {
  const directory = projectPath('.', scalarText(job.root) ?? '.');
  const script = scalarText(job.script);
  const scriptPath =
    script &&
    path.posix.relative(`/${directory ?? ''}`, `/${scalarText(config.source_dir) ?? '.lefthook'}/${hook}/${script}`);
  const words = textsOf([...(scriptPath ? [job.runner, shellWord(scriptPath)] : [job.run]), job.args]);
  const text = words
    .join(' ')
    .trim()
    .replaceAll(/(?<!\$)\{(\w+)\}/g, (whole, name: string) => {
      return (
        scalarText(valueAt(config, 'templates', name)) ??
        (/^(\d|lefthook_job_name)$/.test(name) ? unknownValue(`lefthook_${name}`) : whole)
      );
    });
  const reason = job.skip ? 'lefthook skips it' : undefined;
  const notRun = reason ?? (directory ? undefined : 'it runs outside the project');
  const lines = notRun ? [{ text, notRun }] : linesOf(text, job, directory ?? '.', config, project);
  const env = knownEnv(recordOf(job.env));
  return {
    kind: 'lefthook',
    file,
    name: scalarText(job.name) ?? script ?? text.replaceAll(FILES, '.').split('\n')[0] ?? hook,
    groups: [hook],
    directory: directory ?? '.',
    lines: text === '' ? [] : lines.map((line) => Object.assign(line, { env })),
  };
}

function read(file: string, project: TaskSource): TaskFile {
  const config = configOf(file, project);
  const tasks = HOOKS.flatMap((hook) =>
    jobsOf(recordOf(config[hook]), recordOf(config[hook])).map((job) => taskOf(job, hook, config, file, project)),
  );
  const elsewhere = ['extends', 'remotes', 'remote'].filter((key) => listOf(config[key]).length > 0);
  return {
    tasks: withUniqueNames(tasks),
    unread: elsewhere.map((key) => ({ file, reason: `the hooks that its \`${key}\` brings are not read` })),
  };
}

function callOf(words: readonly string[]): TaskCall | undefined {
  const line = commandLineOf(
    words,
    ['lefthook'],
    ['command', 'commands', 'job', 'jobs', 'file', 'files', 'colors', 'exclude', 'tag'],
  );
  const [command, hook] = line?.operands ?? [];
  if (!line || command !== 'run' || hook === undefined) return undefined;
  const names = ['command', 'commands', 'job', 'jobs']
    .flatMap((option) => line.valuesOf(option))
    .flatMap((value) => value.split(','));
  return {
    files: NAMES,
    select(tasks) {
      const ofHook = tasksInGroup(tasks, hook);
      return allFound(names.length === 0 ? [ofHook] : names.map((name) => tasksNamed(ofHook, name)));
    },
  };
}

export const lefthook: TaskReader = { kind: 'lefthook', files: NAMES, read, callOf };
