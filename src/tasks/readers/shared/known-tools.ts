import { packageAt } from '../../../project/workspace.ts';
import { PACKS } from '../../../tools/registry.ts';
import { isChore, isFilter } from '../../chores.ts';
import { launchOf } from '../../launchers.ts';
import { parseShell, type ShellCommand } from '../../shell.ts';
import type { TaskSource } from '../../task.ts';
import { isKnownProgram } from '../../tool-uses.ts';
import { unwrapped } from '../../wrappers.ts';

type PackageScripts = readonly (readonly [name: string, text: string])[];

export function scriptsIn(directory: string, { root, source }: TaskSource): PackageScripts {
  return Object.entries(packageAt({ location: root, source }, directory)?.manifest.scripts ?? {});
}

function startsKnownTool(words: readonly string[], scripts: PackageScripts): boolean {
  const [program = ''] = words;
  const launch = launchOf(words);
  const script = scripts.find(([name]) => launch?.scripts?.some((selects) => selects(name)));
  if (script) {
    // A script that calls itself would never end.
    const others = scripts.filter((other) => other !== script);
    return runsOnlyKnownTools(parseShell(script[1]).commands, others);
  }
  const inner = unwrapped(words, {})?.words ?? launch?.command;
  if (inner) return startsKnownTool(inner, scripts);
  return isKnownProgram(program) || Object.hasOwn(PACKS.ts.knownCommands ?? {}, program);
}

/** Whether known tools do all the work. They find their own files, and lose their flags that fix. */
export function runsOnlyKnownTools(commands: readonly ShellCommand[], scripts: PackageScripts): boolean {
  const simple = commands.flatMap((command) => (command.parts.length > 0 ? command.parts : command));
  const working = simple.filter((command) => !isChore(command) && !isFilter(command));
  return working.length > 0 && working.every(({ words }) => startsKnownTool(words, scripts));
}
