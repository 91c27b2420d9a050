import type { NotInstalled } from './reasons.ts';

export type PinSource =
  'js-lockfile' | 'go-mod-tool' | 'rust-toolchain' | 'uv-lock' | 'tf-version' | 'mise' | 'override' | 'path';

/** A program, and the name under which each pin source knows it. */
export interface ProgramSpec {
  readonly bin: string;
  /** The npm package that ships `bin`. */
  readonly npm?: string;
  /** The native binary behind the npm shim, given the package's real directory; `undefined` runs the shim. */
  readonly native?: (packageDir: string) => string | undefined;
  /** mise tool names that provide `bin`. The first is the one we advise. */
  readonly mise?: readonly string[];
  /** The package path in a `go.mod` tool directive. */
  readonly goTool?: string;
  /** Comes with the Rust toolchain, as this rustup component. */
  readonly rustComponent?: string;
  /** The distribution's name in `uv.lock`. */
  readonly python?: string;
  /** A file that pins its version, such as `.terraform-version`, and the version manager that reads it. */
  readonly versionFile?: { readonly name: string; readonly manager: string };
  /** Part of the machine, like a package manager or a custom command: `requirePins` lets it come from `PATH`. */
  readonly ambient?: true;
}

/** The one copy of a program that will run. */
export interface ResolvedProgram {
  readonly bin: string;
  /** An absolute program, then any arguments that must come before the tool's own. */
  readonly command: readonly [string, ...string[]];
  readonly pinSource: PinSource;
  readonly version?: string;
  /** Put at the front of `PATH`, so that what the tool starts is pinned too. */
  readonly pathDirs?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** Set when a package manager starts it: the variables that the manager's settings need. */
  readonly launcherVariables?: readonly string[];
  /** Absolute paths, other than `command`, whose change may mean that another copy should run. */
  readonly evidence?: readonly string[];
}

/** A program that cannot run. Its check fails, and is never skipped. */
export interface MissingProgram extends NotInstalled {
  readonly bin: string;
  readonly pinSource?: PinSource;
  readonly version?: string;
}
