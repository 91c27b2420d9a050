import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';

import { shellLine } from '../../../lib/text.ts';
import { UserError } from '../../../model/errors.ts';
import { readWorkspace } from '../../../project/workspace.ts';
import type { AdapterDefinition, RunContext } from '../../adapter.ts';
import { managerProgram } from '../shared/manager.ts';
import {
  captureBuild,
  errorsOfTasks,
  type FailedTask,
  listTypeErrors,
  PREREQUISITE,
  stepsOfCommand,
  stepsOfScript,
} from '../tsc/failed-build.ts';
import { commandsOf } from './commands.ts';
import { NxGraph } from './graph.ts';
import { isPackageScript, type NxTarget } from './targets.ts';

const REPORT_ARGS = ['run-many', '--output-style=static', '--nx-bail=false'];

/** The tasks that the closing summary lists under a heading. */
function listedUnder(heading: string, output: string): string[] {
  const list = [...output.matchAll(new RegExp(String.raw`^ *${heading}.*:\n\s*\n((?: *- \S+\n)+)`, 'gm'))].at(-1)?.[1];
  return list?.match(/(?<=- )\S+/g) ?? [];
}

function failedTask(id: string, output: string, graph: NxGraph, { cwd }: RunContext): FailedTask {
  const sections = output.split(/^(?:::group::\S* *)?> nx run /m);
  const own = sections.find((section) => /^\S+/.exec(section)?.[0].replaceAll('"', '') === id) ?? '';
  const target = graph.targetOf(id);
  if (target && isPackageScript(target)) {
    const { directory, manifest } = target.project;
    return { cwd: path.join(cwd, directory), steps: stepsOfScript(manifest?.scripts ?? {}, target.name), output: own };
  }
  // Several commands may run at the same time, so none is the last.
  const [command, ...others] = target ? commandsOf(target) : [];
  const steps = command && others.length === 0 ? stepsOfCommand(command.text) : [];
  return { cwd: path.join(cwd, command?.directory ?? '.'), steps, output: own };
}

const callFor = (target: string, projects: readonly string[]): string[] => [
  `--targets=${target}`,
  `--projects=${projects.join(',')}`,
];

/** Nx takes one `project:target` at a time, so those of one target become a call of their own. */
function callsOf(args: readonly string[]): (readonly string[])[] {
  if (args.length === 0 || !args.every((arg) => /^[^-].*:/.test(arg))) return [args];
  const byTarget = Map.groupBy(args, (id) => id.slice(id.indexOf(':') + 1));
  return [...byTarget].map(([target, ids]) =>
    callFor(
      target,
      ids.map((id) => id.slice(0, id.indexOf(':'))),
    ),
  );
}

/** Nx skips the dependents of a failed task. Where that task has still written its output, they are run afterwards. */
async function run(context: RunContext): Promise<number> {
  const { args, cwd, files, source } = context;
  const calls = callsOf(args);
  const errors: string[] = [];
  let graph: NxGraph | undefined;
  let waiting: NxTarget[] = [];
  let exitCode = 0;
  let isTolerable = true;
  for (const call of calls) {
    // oxlint-disable-next-line no-await-in-loop -- each needs what the one before it built
    const result = await captureBuild(context, [...REPORT_ARGS, ...call]);
    const output = stripVTControlCharacters(`${result.stdout}\n${result.stderr}\n`);
    // Nx passes when no project has the target, as after a rename.
    if (/NX +No tasks were run/.test(output))
      throw new UserError(`"nx run-many ${shellLine(call)}" found no task. Mend the check's "args".`);
    if (result.exitCode !== 0) {
      const known: NxGraph = graph ?? new NxGraph(readWorkspace(cwd, files, source), files);
      graph = known;
      const found = errorsOfTasks(
        listedUnder('Failed tasks', output).map((id) => failedTask(id, output, known, context)),
        context,
      );
      const skipped = listedUnder('Tasks not run', output).map((id) => known.targetOf(id));
      exitCode = result.exitCode;
      isTolerable &&= found.length > 0 && !skipped.includes(undefined);
      errors.push(...found);
      waiting = known.inOrder([...new Set([...waiting, ...skipped.flatMap((target) => target ?? [])])]);
    }
    const [next] = waiting;
    if (!isTolerable || !next || call !== calls.at(-1)) continue;
    const end = waiting.findIndex(({ name }) => name !== next.name);
    const projects = waiting.splice(0, end < 0 ? waiting.length : end).map(({ project }) => project.name);
    calls.push([...callFor(next.name, projects), '--exclude-task-dependencies']);
  }
  if (isTolerable) listTypeErrors(errors, context);
  return exitCode;
}

/** The arguments are those of `run-many`, or a list of `project:target`. Nx has its own cache, so ours is not used. */
export const nxAdapter: AdapterDefinition = {
  ...PREREQUISITE,
  description: "Nx's tasks",
  program: { bin: 'nx', npm: 'nx' },
  alsoUses: (scope) => [managerProgram(scope)],
  subcommand: ['run-many'],
  args: ['--targets=build'],
  dropFlags: ['--output-style=', '--outputStyle=', '--nx-bail', '--nxBail', '--tui'],
  // Nx 22 exits with 130 when it has skipped a task.
  findingExitCodes: [1, 130],
  // In CI, Nx asks nothing, and does not offer to sync the tsconfigs.
  env: {
    CI: 'true',
    NX_DAEMON: 'false',
    NX_TUI: 'false',
    NX_NO_CLOUD: 'true',
    NX_SKIP_REMOTE_CACHE: 'true',
    NX_SELF_HOSTED_REMOTE_CACHE_SERVER: '',
  },
  run,
};
