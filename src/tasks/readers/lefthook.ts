import path from 'node:path';

import { parseJsonc } from '../../lib/formats/json.ts';
import { parseToml } from '../../lib/formats/toml.ts';
import { shellWord } from '../../lib/text.ts';
import { valueAt } from '../../lib/unknown.ts';
import type { Task, TaskCall, TaskFile, TaskReader, TaskSource } from '../task.ts';
import { commandLineOf } from './shared/command-line.ts';
import { mappingOf, projectPath, textOf } from './shared/files.ts';
import { allFound, tasksInGroup, tasksNamed, withUniqueNames } from './shared/names.ts';
import { knownEnv, listOf, recordOf, scalarText, textsOf, unknownValue } from './shared/values.ts';

type LefthookJob = Readonly<Record<string, unknown>>;

const NAMES = ['yml', 'yaml', 'json', 'jsonc', 'toml'].flatMap((extension) =>
  ['lefthook', '.lefthook', '.config/lefthook'].map((name) => `${name}.${extension}`),
);
const HOOKS = ['pre-commit', 'pre-push'];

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
      skip: own.skip === true || parent.skip === true,
      env: { ...recordOf(parent.env), ...recordOf(own.env) },
    };
    return own.group === undefined ? [job] : jobsOf(recordOf(own.group), job);
  });
}

function taskOf(job: LefthookJob, hook: string, config: Readonly<Record<string, unknown>>, file: string): Task {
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
      if (/^((staged|push|all)_)?files$/.test(name)) return '.';
      return (
        scalarText(valueAt(config, 'templates', name)) ??
        (/^(\d|lefthook_job_name)$/.test(name) ? unknownValue(`lefthook_${name}`) : whole)
      );
    });
  const reason = job.skip ? 'lefthook skips it' : undefined;
  const notRun = reason ?? (directory ? undefined : 'it runs outside the project');
  return {
    kind: 'lefthook',
    file,
    name: scalarText(job.name) ?? script ?? text.split('\n')[0] ?? hook,
    groups: [hook],
    directory: directory ?? '.',
    lines: text === '' ? [] : [{ text, env: knownEnv(recordOf(job.env)), notRun }],
  };
}

function read(file: string, project: TaskSource): TaskFile {
  const config = configOf(file, project);
  const tasks = HOOKS.flatMap((hook) =>
    jobsOf(recordOf(config[hook]), recordOf(config[hook])).map((job) => taskOf(job, hook, config, file)),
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
