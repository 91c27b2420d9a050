import path from 'node:path';

import type { EarlierResult, Miss } from '../cache/miss.ts';
import { isFile } from '../lib/fs/files.ts';
import { matcher } from '../lib/fs/globs.ts';
import { ALL_LOCKFILES } from '../model/lockfiles.ts';
import type { PlannedCheck } from '../model/plan.ts';
import type { Adapter, Invocation, RunContext } from '../tools/adapter.ts';
import { toolOf } from '../tools/registry.ts';
import { pathsNamedBy } from '../tools/shared/config-paths.ts';

/** The arguments that run a check on fewer files; `undefined` to run it in full; `'none'` when no file is left. */
export type Narrowed = readonly string[] | 'none' | undefined;

/** More than this might not fit on a command line, and a whole run is as quick. */
const MAX_FILES = 500;

/** Matches the files that can change what any tool says about any file. */
export const isSharedConfig: (file: string) => boolean = matcher([
  `**/{package.json,pnpm-workspace.yaml,${ALL_LOCKFILES.join()}}`,
  '**/{mise.toml,.mise.toml,mise.lock,.tool-versions,.gitignore,.ignore,.editorconfig,checkride.config.json}',
]);

function fromCwd(files: readonly string[], check: PlannedCheck): string[] {
  return files.map((file) => path.posix.relative(check.cwd, file));
}

/** Narrows a tool that checks each file alone to `changed` and `alsoCheck`, which are from the project root. */
function narrowToFiles(
  check: PlannedCheck,
  adapter: Adapter,
  invocation: Invocation,
  changed: readonly string[],
  alsoCheck: readonly string[] = [],
): Narrowed {
  const { perFile } = adapter;
  if (!perFile || changed.some(isSharedConfig)) return undefined;
  if ([...changed, ...fromCwd(changed, check)].some(matcher(perFile.configs))) return undefined;
  // A config may take its rules or its words from a file of any name.
  const named = pathsNamedBy(toolOf(adapter).config, { ...invocation, args: [] });
  if (changed.some((file) => named.has(path.join(invocation.root, file)))) return undefined;
  const files = fromCwd([...new Set([...changed, ...alsoCheck])], check).filter(
    (file) => !file.startsWith('../') && isFile(path.join(invocation.cwd, file)),
  );
  if (files.length === 0) return 'none';
  return files.length > MAX_FILES ? undefined : perFile.args(files.toSorted(), invocation);
}

/** Checking the edited files and those that had findings gives the same findings as a full run. */
function narrowToEdits(
  check: PlannedCheck,
  adapter: Adapter,
  invocation: Invocation,
  { changed, result }: EarlierResult,
): Narrowed {
  const { findings } = result.outcome;
  const hadFindings = findings.flatMap(({ file }) => file ?? []);
  if (hadFindings.length < findings.length) return undefined;
  const narrowed = narrowToFiles(check, adapter, invocation, changed, hadFindings);
  return narrowed === 'none' && hadFindings.length > 0 ? undefined : narrowed;
}

/** A tool that analyses the whole project at once runs in full. */
async function narrowToChanges(
  check: PlannedCheck,
  adapter: Adapter,
  context: RunContext,
  changed: readonly string[],
): Promise<Narrowed> {
  const configs = context.plan.configFiles.map((file) => path.relative(context.root, file));
  if (changed.some((file) => configs.includes(file) || isSharedConfig(file))) return undefined;
  if (check.changedArgs) return [...check.args, ...check.changedArgs];
  if (adapter.perFile) return narrowToFiles(check, adapter, context, changed);
  if (adapter.affected) return adapter.affected(fromCwd(changed, check), context);
  return changed.length === 0 && adapter.slot === 'test' && check.reads?.observed && check.adapter !== null
    ? 'none'
    : undefined;
}

/**
 * Chooses the files or packages that a tool gets on its command line: those that the cache has no result for, or
 * under `--changed` those that a change reaches. A test runner's driver chooses its test files.
 */
export async function narrow(
  check: PlannedCheck,
  adapter: Adapter,
  context: RunContext,
  { since }: Miss,
  changed: readonly string[] | undefined,
): Promise<Narrowed> {
  if (changed) return narrowToChanges(check, adapter, context, changed);
  return since && narrowToEdits(check, adapter, context, since);
}
