// The probe is a script that Node loads before a tool. It appends what the tool does to a log, one event on each line.

/** The probe's name in `dist/`, beside the drivers. */
export const PROBE_FILE = 'probe.cjs';

/** Carries `ProbeSettings` to a process. The probe removes it before the tool starts. */
export const PROBE_VARIABLE = 'CHECKRIDE_PROBE';

/** The scope of what every test file depends on, such as a config. A check without test files has no other scope. */
export const SHARED_SCOPE = 'shared';

/** The scope of what only the whole check depends on, such as the search for test files and the coverage report. */
export const SUITE_SCOPE = 'suite';

/** Unless its comment says otherwise, an event's value is an absolute path. */
export type EventKind =
  | 'read'
  /** It learned the file's size and mode, which are a part of its content. */
  | 'stat'
  /** It loaded the file as code. */
  | 'module'
  /** It learned only that the path exists. */
  | 'exists'
  | 'absent'
  | 'listing'
  /** A resolver that the probe cannot see into looked for this path or package. A new namesake may win next time. */
  | 'resolve'
  /** The value is the JSON of a `GlobSearch`. */
  | 'glob'
  /** The value is a variable's name. A trailing `*` matches a prefix. */
  | 'variable'
  | 'create'
  | 'overwrite'
  /** It wrote the bytes that the file already had. */
  | 'rewrite'
  | 'remove'
  /** The value is a port or a socket's path. For `connect` it may also be another host. */
  | 'listen'
  | 'connect'
  /** The value names a child process, which must then report `start` with the same value. */
  | 'spawn'
  | 'start'
  /** The value says what it did that the probe cannot follow. */
  | 'unknown'
  /** Its coverage holds the checkout's path, so no other worktree may merge it. */
  | 'location'
  /** The value is the JSON of a `UnitResult`. */
  | 'result'
  /** The test file ran, but has no result of its own. */
  | 'doubted'
  /** The test file did not run, because it was among the `reusable`. */
  | 'reused';

/**
 * Any scope but those two belongs to the test files that were loaded in it. One that is named by a file's path belongs to
 * those that loaded that file. One that belongs to none is shared.
 */
export type ProbeEvent = readonly [scope: string, kind: EventKind, value: string];

export interface GlobSearch {
  readonly cwd: string;
  readonly include: readonly string[];
  readonly exclude: readonly string[];
}

export interface UnitResult {
  readonly file: string;
  readonly passed: boolean;
  /** How many of its tests passed. */
  readonly tests: number;
  /** What the driver needs in order to reuse it, such as its coverage. It holds no absolute path. Without it, a pass is not stored. */
  readonly data: string | undefined;
}

export interface ProbeSettings {
  readonly log: string;
  /** The top of the checkout. */
  readonly top: string;
  readonly scope: string;
  /** What the process reports with `start`. */
  readonly child: string;
  /** Only the files that it opens are wanted, because its adapter declares all the rest. That is much cheaper. */
  readonly opensOnly?: boolean;
  /** A file with a line of `ReusableUnit` for each test file that need not run. */
  readonly reusable?: string;
  /** The process starts with `allowsBundling` set, for a driver that reports what the bundling of a config read. */
  readonly allowsBundling?: boolean;
  /** Directories through which a runner hands its own work to its workers. A driver may add to the list. */
  readonly unwatched: string[];
  /** A file in which a driver may keep work from one run to the next. */
  readonly memo?: string;
  /** A script that the probe loads in each process, for a test runner that has no other way in. Its `install` gets the `Probe`. */
  readonly driver?: string;
}

/** The data is `null` for a file that `--changed` leaves out. The run then has no whole coverage to judge. */
export type ReusableUnit = readonly [file: string, data: string | null];

/** What the probe offers a driver, which is the code that we add to a test runner. */
export interface Probe {
  readonly settings: ProbeSettings;
  /** Where this process's events go now. Its children inherit that. */
  scope: string;
  /** Moves an event to another scope, or drops it with `undefined`. It runs on the stack of the call that it judges. */
  route?: (kind: EventKind, value: string) => string | undefined;
  /** Gives a child process or thread a scope of its own. */
  childScope?: () => string | undefined;
  /** While this is set, a bundler may read files unseen, because the driver reports them. */
  allowsBundling: boolean;
  record(kind: EventKind, value: string, scope?: string): void;
  /** The files of the calls on the stack, innermost first, without the probe's own. */
  callers(): string[];
  /** Runs synchronous code and records nothing of it. */
  quietly<T>(work: () => T): T;
  /** Wraps a copy of the environment, so that reading it is recorded too, in `scope` if one is given. */
  watchVariables(variables: NodeJS.ProcessEnv, scope?: string): NodeJS.ProcessEnv;
}
