import { joinPaths, type TaskCatalogue } from '../tasks/catalogue.ts';
import { followCommand } from '../tasks/follow.ts';
import type { TaskNode } from '../tasks/step.ts';
import { toolOf } from '../tools/registry.ts';
import { argsOf } from './choose.ts';
import type { ChosenCheck } from './outline.ts';

/** Follows a check that runs a command, a script or a task runner. Any other check gives nothing. */
export function followCheck({ choice, scope, directory }: ChosenCheck, catalogue: TaskCatalogue): TaskNode[] {
  if (choice.kind === 'empty') return [];
  if (choice.kind === 'custom')
    return followCommand(catalogue, directory, [choice.entry.command, ...(choice.entry.args ?? [])]);
  const { adapter, entry } = choice;
  const isRunner = toolOf(adapter).scripts?.readGraph !== undefined;
  if (!isRunner && !adapter.scriptDirectories) return [];
  const args = argsOf(adapter, entry, scope);
  if (isRunner) return followCommand(catalogue, directory, [adapter.name, ...(adapter.subcommand ?? []), ...args]);
  const directories = adapter.scriptDirectories?.({ ...scope, args }) ?? [];
  return directories.flatMap((each) =>
    followCommand(catalogue, joinPaths(directory, each), [scope.packageManager ?? 'npm', 'run', ...args]),
  );
}
