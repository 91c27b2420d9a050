import path from 'node:path';

import { stampOf, statAt } from '../../lib/fs/lenient.ts';
import { ancestorsOf } from '../../lib/fs/paths.ts';
import type { PlannedCheck } from '../../model/plan.ts';
import type { ResolvedProgram } from '../../model/program.ts';

/** Everything besides the tree that a result depends on. Each key is the label that `--list` prints for it. */
export type NonFileInputs = Record<string, string>;

/**
 * Stamps an installed file. The ctime is left out, because it changes when pnpm links the file into another project.
 */
export function installStampOf(file: string): string {
  const stats = statAt(file);
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}` : 'absent';
}

export function filesOfTool({ command, evidence = [] }: ResolvedProgram): string[] {
  return [...command.filter((word) => path.isAbsolute(word)), ...evidence];
}

function identityOf(tool: ResolvedProgram): string {
  // An npm package is identified without its command, which may be either its shim or its native binary.
  const isPackage = tool.pinSource === 'js-lockfile' && tool.version !== undefined && !tool.launcherVariables;
  const files = isPackage ? (tool.evidence ?? []) : filesOfTool(tool);
  return JSON.stringify([tool.version, isPackage || tool.command, files.map(installStampOf)]);
}

/** Expands an entry of `reads.outside`. A relative name is looked for in every directory above the root. */
function outsidePaths(name: string, root: string, home: string | undefined): string[] {
  if (path.isAbsolute(name)) return [name];
  if (name.startsWith('~/')) return home === undefined ? [] : [path.join(home, name.slice(2))];
  return ancestorsOf(path.dirname(root)).map((directory) => `${directory === '/' ? '' : directory}/${name}`);
}

export function nonFileInputsOf(
  check: PlannedCheck,
  root: string,
  environment: Readonly<Record<string, string>>,
): NonFileInputs {
  const { name, slot, adapter, pack, cwd, args, timeout, skipExitCode, findings, reads, programs: tools } = check;
  const nonFileInputs: NonFileInputs = {
    'its settings': JSON.stringify([name, slot, adapter, pack, cwd, args, timeout, skipExitCode, findings, reads]),
  };
  for (const tool of tools) nonFileInputs[`the tool ${tool.bin}`] = identityOf(tool);
  for (const variable of Object.keys(environment).toSorted())
    nonFileInputs[`the variable ${variable}`] = environment[variable] ?? '';
  for (const file of (reads?.outside ?? []).flatMap((entry) => outsidePaths(entry, root, environment['HOME']))) {
    const stamp = stampOf(file);
    if (stamp !== 'absent') nonFileInputs[file] = stamp;
  }
  return nonFileInputs;
}
