import path from 'node:path';

import { isFile } from '../../../../lib/fs/files.ts';
import { ancestorsOf } from '../../../../lib/fs/paths.ts';
import { flagValue } from '../../../../lib/process/arguments.ts';
import type { Invocation, RunContext } from '../../../adapter.ts';
import { projectDirectories } from '../../../shared/reads.ts';
import { projectsFrom } from '../tsconfig-files.ts';
import { dependOnLoads, type Loads, MAY_IMPORT } from './depend.ts';
import { readTsProject, type TsProject } from './project.ts';

export type LinterLoads = Pick<Loads, 'reach' | 'skipsLazyImports' | 'manifests' | 'configs'>;

/** The files with these names in the project's directories or above them, git-ignored or not; absolute. */
export function filesAround(invocation: Invocation, ...names: readonly string[]): string[] {
  const directories = new Set([...projectDirectories(invocation), ...ancestorsOf(invocation.cwd)]);
  return [...directories].flatMap((directory) => names.map((name) => path.join(directory, name))).filter(isFile);
}

/** The projects of a tool that takes the nearest tsconfig for each file. */
export function projectsAround(invocation: Invocation): TsProject[] {
  const named = flagValue(invocation.args, '--tsconfig');
  const tsconfigs = [
    ...filesAround(invocation, 'tsconfig.json', 'jsconfig.json'),
    ...(named ? [path.resolve(invocation.cwd, named)] : []),
  ];
  return [...new Set(tsconfigs.flatMap((tsconfig) => [...projectsFrom(tsconfig)]))].map(readTsProject);
}

/** For a native tool that lists nothing. What it loads is worked out while it runs. */
export async function runWithLoads<Result>(
  context: RunContext,
  running: Promise<Result>,
  loads: LinterLoads,
): Promise<Result> {
  const depend = async (): Promise<void> => {
    // This lets the tool start first.
    await new Promise(setImmediate);
    const files = loads.reach.length > 0 ? context.files.filter((file) => MAY_IMPORT.test(file)) : [];
    const sources = files.map((file) => path.join(context.cwd, file));
    dependOnLoads(context, { ...loads, sources, projects: sources.length > 0 ? projectsAround(context) : [] });
  };
  // The tool must have ended before an error is thrown.
  const depending = depend();
  await Promise.allSettled([running, depending]);
  await depending;
  return running;
}
