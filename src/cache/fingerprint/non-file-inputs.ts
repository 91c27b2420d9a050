import path from 'node:path';

import { stampOf, statAt } from '../../lib/fs/lenient.ts';
import { ancestorsWithin } from '../../lib/fs/paths.ts';
import type { Env } from '../../model/io.ts';
import type { PlannedCheck, Reads } from '../../model/plan.ts';
import type { ResolvedProgram } from '../../model/program.ts';
import { keyedVariables } from '../../toolchain/environment.ts';
import type { Identities } from './identities.ts';
import { type Checkout, InputKind, isBelow, portableName } from './inputs.ts';

/** Everything besides the tree that a result's key holds. Each key is the label that `--list` prints for it. */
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

function identityOfTool(tool: ResolvedProgram, checkout: Checkout, identities: Identities): string {
  // An npm package is identified without its command, which may be either its shim or its native binary.
  const isPackage = tool.pinSource === 'js-lockfile' && tool.version !== undefined && !tool.launcherVariables;
  // Each worktree has its own copy of what is in the checkout, so only the content of that can count.
  const files = (isPackage ? (tool.evidence ?? []) : filesOfTool(tool)).map((file) =>
    isBelow(checkout.top, file)
      ? identities.of(InputKind.content + portableName(checkout, file), {})
      : installStampOf(file),
  );
  return JSON.stringify([tool.version, isPackage || tool.command, files]);
}

/** Identifies an entry of `reads.outside`. A relative name is looked for in every directory above the root. */
function identityOfOutside(
  name: string,
  { root, top }: Checkout,
  identities: Identities,
  home: string | undefined,
): string {
  if (path.isAbsolute(name)) return identities.of(InputKind.content + portableName({ root, top }, name), {});
  if (name.startsWith('~/')) return home === undefined ? 'absent' : stampOf(path.join(home, name.slice(2)));
  const within = top === root ? [] : ancestorsWithin(top, root).slice(1);
  const inputs = [
    ...within.map((directory) => InputKind.content + path.relative(root, path.join(directory, name))),
    InputKind.above + name,
  ];
  return (
    inputs
      .map((input) => identities.of(input, {}))
      .filter((identity) => identity !== 'absent')
      .join() || 'absent'
  );
}

/** None of them holds the checkout's path, so that worktrees get the same key. */
export function nonFileInputsOf(
  check: PlannedCheck,
  reads: Reads,
  checkout: Checkout,
  identities: Identities,
  environment: Env,
): NonFileInputs {
  const { name, slot, adapter, pack, cwd, args, timeout, skipExitCode, findings, programs: tools } = check;
  const project = checkout.root.slice(checkout.top.length);
  const settings = [project, name, slot, adapter, pack, cwd, args, timeout, skipExitCode, findings, reads, check.shard];
  const entries: [label: string, value: string][] = [['its settings', JSON.stringify(settings)]];
  for (const tool of tools) entries.push([`the tool ${tool.bin}`, identityOfTool(tool, checkout, identities)]);
  for (const variable of keyedVariables(reads, environment))
    entries.push([`the variable ${variable}`, environment[variable] ?? '']);
  for (const entry of reads.outside ?? []) {
    const identity = identityOfOutside(entry, checkout, identities, environment['HOME']);
    if (identity !== 'absent') entries.push([/^[~/]/.test(entry) ? entry : `${entry} above the project`, identity]);
  }
  return Object.fromEntries(entries.map(([label, value]) => [label, value.replaceAll(checkout.top, '\0')]));
}
