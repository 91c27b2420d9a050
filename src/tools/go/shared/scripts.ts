import { splitArgs } from '../../../lib/process/operands.ts';

export const SWITCHES: RegExp = /^--?(v|a|race|msan|asan|cover|short|failfast|fullpath|trimpath|benchmem|buildvcs)$/;

/** Go reads no package as the one in its directory, where a check would read it as all of them. */
export function withPackage(args: readonly string[] | undefined): readonly string[] | undefined {
  if (!args) return undefined;
  const end = args.includes('-args') ? args.indexOf('-args') : args.length;
  const own = args.slice(0, end);
  const hasPackage = own.some((arg) => arg.endsWith('...')) || splitArgs(own, SWITCHES).operands.length > 0;
  return hasPackage ? args : args.toSpliced(end, 0, '.');
}
