import path from 'node:path';

import { parseTsconfig } from 'get-tsconfig';

import { statAt } from '../../../lib/fs/lenient.ts';
import { stringAt, valueAt } from '../../../lib/unknown.ts';
import { tryReadConfig } from '../../shared/config-reader.ts';

/** The absolute paths of the tsconfigs that `tsconfig` references. */
export function referencesOf(tsconfig: string): string[] {
  return [valueAt(tryReadConfig(tsconfig), 'references')]
    .flat()
    .flatMap((reference) => stringAt(reference, 'path') ?? [])
    .map((target) => path.resolve(path.dirname(tsconfig), target, target.endsWith('.json') ? '' : 'tsconfig.json'));
}

/** A tsconfig and all that it references, directly or not. */
export function projectsFrom(tsconfig: string): Set<string> {
  const projects = new Set([tsconfig]);
  // A set's iterator also visits what is added on the way.
  for (const project of projects) for (const reference of referencesOf(project)) projects.add(reference);
  return projects;
}

/** The keys under which get-tsconfig remembers each look at the disk. */
const DISK_CALL = /^(?:existsSync:(.*)|readFileSync:(.*):utf8)$/s;

/**
 * The absolute paths of a tsconfig and all that it extends or references, with the manifests that led to them and the
 * places where one was looked for in vain. It never throws.
 */
export function tsconfigFiles(tsconfig: string): string[] {
  const projects = new Set([path.resolve(tsconfig)]);
  const calls = new Map<string, string>();
  for (const project of projects) {
    try {
      for (const reference of referencesOf(project)) projects.add(reference);
      parseTsconfig(project, calls);
    } catch {
      // The calls so far include the file that is missing or broken.
    }
  }
  const paths = [...calls.keys()].flatMap((call) => DISK_CALL.exec(call)?.slice(1).find(Boolean) ?? []);
  return [...new Set([...projects, ...paths.filter((file) => !statAt(file)?.isDirectory())])];
}
