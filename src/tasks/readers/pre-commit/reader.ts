import { shellLine } from '../../../lib/text.ts';
import { UserError } from '../../../model/errors.ts';
import { parseShell } from '../../shell.ts';
import type { Task, TaskCall, TaskFile, TaskLine, TaskReader, TaskSource } from '../../task.ts';
import { commandLineOf } from '../shared/command-line.ts';
import { mappingOf, textOf } from '../shared/files.ts';
import { runsOnlyKnownTools, scriptsIn } from '../shared/known-tools.ts';
import {
  type FileSelection,
  filesLeftBy,
  LISTED_FILES,
  NO_FILES,
  withListing,
  wordsInPatterns,
} from '../shared/listing.ts';
import { allFound, tasksInGroup, tasksNamed, withUniqueNames } from '../shared/names.ts';
import { isKnown, isPosixShell, listOf, recordOf, scalarText, textsOf, wordsOf } from '../shared/values.ts';
import { extensionsOfType, filesOfTypes, operandsFor } from './operands.ts';
import { programIn, remoteHook, withoutWriting } from './programs.ts';

type HookSettings = Readonly<Record<string, unknown>>;

const NAMES = ['.pre-commit-config.yaml', '.pre-commit-config.yml'];
const NOT_INSTALLED = 'only pre-commit can install it';
const CHECKING_STAGES = ['pre-commit', 'pre-push', 'pre-merge-commit'];
const NEEDS_NO_INSTALL = /^(system|script|unsupported(_script)?|python3?)$/;
/** A script or target decides for itself what it checks. */
const RUNS_A_TASK =
  /^((npm|pnpm|yarn|bun)( -\S+)* (?!exec |dlx |x )|(make|just|tox|turbo|nx|cargo|go (vet|test|build))( |$))/;
const USES_ARGUMENTS = /\$\{?[@*#\d]|\bfor \w+\s*(;|\bdo\b)/;

/** The script of a command such as `bash -ec script`. */
function inlineScriptOf(words: readonly string[]): string | undefined {
  const flag = words.findIndex((word) => /^-[a-z]*c$/.test(word));
  return flag > 0 && isPosixShell(words.slice(0, flag).join(' ')) ? words[flag + 1] : undefined;
}

const stageName = (stage: string): string => stage.replace(/^(commit|push|merge-commit)$/, 'pre-$1');

function lineOf(hook: HookSettings, config: HookSettings, file: string, project: TaskSource): TaskLine {
  const id = scalarText(hook.id) ?? '';
  const language = scalarText(hook.language) ?? 'system';
  const entry = scalarText(hook.entry);
  if (entry === undefined || /^(docker(_image)?|pygrep|fail)$/.test(language))
    return { text: id, notRun: NOT_INSTALLED };
  const written = [...wordsOf(entry, file), ...textsOf(hook.args)];
  if (language.endsWith('script') && !/^[./]/.test(written[0] ?? '.')) written[0] = `./${written[0]}`;
  const program = programIn(written);
  const text = shellLine(program ? withoutWriting(written, program) : written);
  if (!program && !NEEDS_NO_INSTALL.test(language) && listOf(hook.additional_dependencies).length > 0)
    return { text, notRun: NOT_INSTALLED };
  if (hook.pass_filenames === false) return { text };
  const script = inlineScriptOf(written);
  const isKnownTool = runsOnlyKnownTools(parseShell(script ?? text).commands, scriptsIn('.', project));
  const takesFiles =
    script === undefined
      ? program?.finds !== undefined || !RUNS_A_TASK.test(written.join(' '))
      : USES_ARGUMENTS.test(script) && !isKnownTool;
  if (!takesFiles) return { text };
  const select: FileSelection = (files) => filesOfTypes(hook, filesLeftBy(hook, filesLeftBy(config, files)));
  try {
    const matched = select(project.files);
    if (matched.length === 0) return hook.always_run ? { text } : { text, notRun: NO_FILES };
    if (program || isKnownTool) return { text: [text, ...operandsFor(program, matched, project.files)].join(' ') };
    const types = textsOf([hook.types, hook.types_or].flat()).flatMap(extensionsOfType);
    const extensions = wordsInPatterns([...textsOf([hook.files, config.files]), ...types]);
    return withListing(`${text} ${LISTED_FILES}`, select, project.files, extensions);
  } catch {
    return { text, notRun: 'only pre-commit can read its `files` or `exclude` pattern' };
  }
}

/** A `rev` that is a commit has its version in a comment. */
function requirementOf(name: string, rev: string, text: string): string {
  const frozen = text
    .split('\n')
    .find((line) => line.includes(rev) && line.includes('frozen:'))
    ?.replace(/.*frozen:\s*/, '');
  const version = /^v?(\d+\.\w[\w.]*)/.exec(frozen ?? rev)?.[1];
  return version === undefined ? name : `${name}==${version}`;
}

function read(file: string, project: TaskSource): TaskFile {
  const config = mappingOf(file, project);
  if (!Array.isArray(config.repos)) throw new UserError(`${file}: \`repos\` must be a list. Fix it there.`);
  const tasks = config.repos.map(recordOf).flatMap(({ repo, rev, hooks }) =>
    listOf(hooks)
      .map(recordOf)
      .map((own): Task => {
        const name = scalarText(own.id);
        if (name === undefined) throw new UserError(`${file}: a hook has no \`id\`. Give it one.`);
        const remote = remoteHook(scalarText(repo) ?? '', name);
        const hook: HookSettings =
          repo === 'local' ? own : { ...remote, ...own, ...(remote ? {} : { entry: undefined }) };
        const stages = textsOf(hook.stages ?? config.default_stages ?? [...CHECKING_STAGES, 'manual']).map(stageName);
        const line = lineOf(hook, config, file, project);
        const isChecking = stages.length === 0 || stages.some((stage) => CHECKING_STAGES.includes(stage));
        const packages = remote?.package
          ? [requirementOf(remote.package, scalarText(rev) ?? '', textOf(file, project))]
          : [];
        const isPython = packages.length > 0 || scalarText(hook.language)?.startsWith('python');
        return {
          kind: 'pre-commit',
          file,
          name,
          aliases: textsOf(hook.alias),
          groups: stages,
          directory: '.',
          lines: [isChecking ? line : { ...line, notRun: `its only stage is ${stages.join(' or ')}` }],
          isDefault: stages.includes('pre-commit'),
          requirements: isPython ? [...packages, ...textsOf(hook.additional_dependencies)] : undefined,
        };
      }),
  );
  return { tasks: withUniqueNames(tasks), unread: [] };
}

function callOf(words: readonly string[]): TaskCall | undefined {
  const files = words.indexOf('--files');
  const line = commandLineOf(
    files < 0 ? words : words.slice(0, files),
    ['pre-commit', 'pre_commit', 'prek'],
    ['config|c', 'hook-stage', 'stage', 'color', 'from-ref|s', 'to-ref|o', 'source', 'origin', 'skip'],
  );
  const [command = 'run', ...ids] = line?.operands ?? [];
  if (!line || command !== 'run' || line.has('version', 'V', 'help', 'h')) return undefined;
  const stage = stageName([...line.valuesOf('hook-stage'), ...line.valuesOf('stage')].at(-1) ?? 'pre-commit');
  const named = ids.filter(isKnown);
  return {
    files: line.has('config') ? line.valuesOf('config').map((file) => file.replace(/^\.\//, '')) : NAMES,
    select: (tasks) =>
      allFound(
        named.length === 0
          ? [tasksInGroup(tasks, isKnown(stage) ? stage : 'pre-commit')]
          : named.map((id) => tasksNamed(tasks, id)),
      ),
  };
}

export const preCommit: TaskReader = { kind: 'pre-commit', files: NAMES, read, callOf };
