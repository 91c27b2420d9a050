import { parseTsconfig } from 'get-tsconfig';

import { flagValue, hasFlag } from '../../../lib/process/arguments.ts';
import { valueAt } from '../../../lib/unknown.ts';
import { tryReadConfig } from '../../shared/config-reader.ts';
import { BUILD_FLAGS, tsconfigsOf } from './arguments.ts';
import { stopsBuildOnError } from './run.ts';

/** A tsconfig with all that it extends. When those cannot be read, it is only what the file itself says. */
function read(tsconfig: string): { config: unknown; isWhole: boolean } {
  try {
    return { config: parseTsconfig(tsconfig), isWhole: true };
  } catch {
    return { config: tryReadConfig(tsconfig), isWhole: false };
  }
}

/** How a call treats each project that has sources. */
function outputsOf(args: readonly string[], cwd: string): { emits: boolean; mayStopOnError: boolean }[] {
  const tsconfigs = tsconfigsOf(args, cwd).map(read);
  return (tsconfigs.length > 0 ? tsconfigs : [{ config: {}, isWhole: true }]).flatMap(({ config, isWhole }) => {
    const isOn = (option: string): boolean =>
      hasFlag(args, `--${option}`)
        ? flagValue(args, `--${option}`) !== 'false'
        : valueAt(config, 'compilerOptions', option) === true;
    const sources = [valueAt(config, 'files'), valueAt(config, 'include')];
    const onlyReferences = sources.some(Array.isArray) && sources.flat().every((each) => each === undefined);
    return onlyReferences ? [] : { emits: !isOn('noEmit'), mayStopOnError: !isWhole || isOn('noEmitOnError') };
  });
}

/** Whether a call of tsc in `cwd` writes output. One whose tsconfig cannot be read is taken to. */
export function emitsOutput(args: readonly string[], cwd: string): boolean {
  return outputsOf(args, cwd).some(({ emits }) => emits);
}

/** Whether a call of tsc writes all its output even when it finds type errors. */
export function emitsDespiteErrors(args: readonly string[], cwd: string, version: string | undefined): boolean {
  if (hasFlag(args, ...BUILD_FLAGS) && stopsBuildOnError(version ?? '0.')) return false;
  const outputs = outputsOf(args, cwd);
  const mayStop = hasFlag(args, '--stopBuildOnErrors') || outputs.some((each) => each.emits && each.mayStopOnError);
  return !mayStop && outputs.some(({ emits }) => emits);
}
