import type { Env } from '../model/io.ts';
import type { MissingProgram, ProgramSpec, ResolvedProgram } from '../model/program.ts';
import type { PackageManager } from '../model/slots.ts';

export interface PinContext {
  /** The project root; absolute. */
  readonly root: string;
  /** Where the check runs; absolute. */
  readonly cwd: string;
  readonly env: Env;
  readonly signal: AbortSignal | undefined;
  readonly packageManager: PackageManager | undefined;
  readonly requirePins: boolean;
  /** A reviewer's `mise.toml`, absolute. Its versions win, and the repository's own mise files are not read. */
  readonly pinsFile: string | undefined;
  /** Nothing that the checkout supplies may be started, or chosen as a tool. */
  readonly staticOnly: boolean;
  /** Shares one look-up, such as a call of mise, among all the tools of a plan. */
  once<T>(key: string, lookUp: () => Promise<T>): Promise<T>;
}

/**
 * Looks a program up in one kind of pin. It returns `undefined` when that does not pin it, and the next kind is asked.
 */
export type Pin = (spec: ProgramSpec, context: PinContext) => Promise<ResolvedProgram | MissingProgram | undefined>;
