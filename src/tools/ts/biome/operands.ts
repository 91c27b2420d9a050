import path from 'node:path';

import { splitArgs } from '../../../lib/process/operands.ts';
import type { Scope } from '../../adapter.ts';

/** Every flag but those that take a separate value. */
const SWITCHES = /^(?!--(only|skip|.*-(path|root|file|level|kind|style|width|ending|enabled))$)/;

/**
 * No flag keeps Biome out of a directory, and it stops at the config of another checkout. So a path that holds one is
 * replaced by the paths beside it.
 */
export function pathsAround(directories: readonly string[], argv: readonly string[], { cwd, source }: Scope): string[] {
  const cover = (entry: string): string[] => {
    const name = path.posix.normalize(entry).replace(/\/$/, '');
    if (directories.includes(name)) return [];
    if (!directories.some((directory) => name === '.' || directory.startsWith(`${name}/`))) return [entry];
    const children = source.list(path.join(cwd, name)).filter((child) => !/^(\.git|node_modules)$/.test(child));
    return children.flatMap((child) => cover(`./${path.posix.join(name, child)}`));
  };
  const [command = '', ...args] = argv;
  const { operands } = splitArgs(args, SWITCHES);
  const covered = args.flatMap((arg, index) => (SWITCHES.test(args[index - 1] ?? '') ? cover(arg) : arg));
  return [command, ...covered, ...(operands.length === 0 ? cover('.') : [])];
}
