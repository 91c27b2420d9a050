import type { FileSource } from '../lib/fs/file-source.ts';
import type { Finding } from '../model/finding.ts';
import type { Env } from '../model/io.ts';
import type { ProbeSettings } from '../model/observation.ts';
import type { Plan, Reads } from '../model/plan.ts';
import type { ProgramSpec } from '../model/program.ts';
import type { NotInstalled } from '../model/reasons.ts';
import type { Shard } from '../model/shard.ts';
import type { Order, PackageManager, SlotName } from '../model/slots.ts';
import type { TestList } from '../model/test-list.ts';
import type { PackageJson } from '../project/package-json.ts';

/** The part of the project that one check covers. */
export interface Scope {
  /** The project root; absolute. */
  readonly root: string;
  /** Where the tool runs, which is its target's root; absolute. */
  readonly cwd: string;
  /** The files in scope that git does not ignore, from `cwd`, sorted. */
  readonly files: readonly string[];
  /** Reads the project's files. When `guard` plans a commit, they are not the ones on disk. */
  readonly source: FileSource;
  readonly packageJson: PackageJson | undefined;
  readonly packageManager: PackageManager | undefined;
  readonly env: Env;
}

/** A scope, and the check's adjustable arguments: the config's, or else the adapter's. */
export interface Invocation extends Scope {
  readonly args: readonly string[];
  /** The version of the tool that will run, when its pin gives one. */
  readonly version: string | undefined;
}

export interface ExecOptions extends Pick<ProbeSettings, 'driver' | 'allowsBundling' | 'memo'> {
  /** Starts another program in place of the check's own. It must be the `bin` of one of `alsoUses`. */
  readonly program?: string;
  readonly cwd?: string;
  /** `false` keeps the probe out of a command that reads nothing but what the check's watched run does. */
  readonly isWatched?: false;
  readonly env?: Readonly<Record<string, string>>;
}

/** `exec` and `capture` share the check's timeout, and throw when the tool times out, is killed or cannot start. */
export interface RunContext extends Invocation {
  readonly plan: Plan;
  readonly signal: AbortSignal | undefined;
  /** The run's `--base`, if it has one. */
  readonly base: string | undefined;
  /** Where a tool with `output.from: 'file'` must write its report. */
  readonly reportFile: string;
  /** An empty directory outside the source tree, removed after the run. */
  readonly scratchDir: string;
  /** A directory of this check's that outlives the run, for a tool's own cache. It is never needed for a verdict. */
  readonly stateDir: string;
  /** A directory among the artifacts where the tool may leave extras, such as a coverage summary. */
  readonly outDir: string;
  /** The run must write nothing in the repository, not even a tool's cache. */
  readonly readOnly: boolean;
  /** False under `--no-cache`, when a tool must not reuse a verdict of its own either. */
  readonly useCache: boolean;
  /** The probe is to see all that the tool reads, so the tool must not hide a read behind a cache of its own. */
  readonly isObserved: boolean;
  /** Runs the tool with exactly these arguments, adds its output to the artifact, and gives its exit code. */
  exec(args: readonly string[], options?: ExecOptions): Promise<number>;
  /** Like `exec`, but hands the output back and keeps it out of the artifact. */
  capture(args: readonly string[], options?: ExecOptions): Promise<ToolOutput>;
  /** Tells the cache of a file's content, a directory's listing or an absence that `reads` does not cover; absolute. */
  dependsOn(file: string): void;
  /** The worktrees and clones below `cwd`, from there, that are no part of the project. A tool must not check them. */
  otherCheckouts(): Promise<readonly string[]>;
  /** Adds text to the artifact's stdout. */
  print(text: string): void;
  /** The artifact's stdout so far. */
  printed(): string;
  /** Tells the cache that the verdict depends on something that it cannot watch, so the next run starts the tool. */
  neverReplay(reason: string): void;
}

export interface ToolOutput {
  readonly exitCode: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** All a parser gets, so that it can also read an artifact long after the run. */
export interface ParseInput {
  /** The main artifact. */
  readonly text: string;
  /** The tool's stderr, when that is not the main artifact. */
  readonly stderr: string;
  /** The end of its stdout, when stderr is the main artifact. */
  readonly stdout?: string;
  readonly exitCode: number;
  /** The arguments, as for a flag that makes warnings fail. */
  readonly args: readonly string[];
  /** Where the tool ran; absolute. */
  readonly cwd: string;
  /** The run covered only a part of the suite. This many tests passed in the files that it reused. */
  readonly reusedTests?: number | undefined;
}

export interface ToolReport {
  /** `file` is as the tool printed it, absolute or from `cwd`; the runner names it from the project root. */
  readonly findings: readonly Finding[];
  /** The tool stopped early, checked nothing, or failed in a way that the findings do not account for. */
  readonly incomplete?: string | NotInstalled;
  /** For a test runner. Its files are named as those of `findings` are. */
  readonly tests?: TestList;
}

export interface Measurement {
  /** A percentage, where the report has one. */
  readonly score: number | undefined;
  /** The result in one line. */
  readonly summary: string;
}

export interface Detection {
  /** Globs from `cwd`, in place of the tool's `config.files`. Any match detects the tool. */
  readonly files?: readonly string[];
  /** Top-level keys of `package.json`, in place of the tool's `config.packageKeys`. */
  readonly packageKeys?: readonly string[];
  /** Dependencies in `package.json`. A config file of any adapter for the slot is looked for first. */
  readonly packages?: readonly string[];
  /** Gives any other file that shows the tool is used. It is tried last, and must read through `scope.source`. */
  readonly when?: (scope: Scope) => string | undefined;
  /** Gives the file that shows the project runs the tool even where another has its slot. `init` then adds a check. */
  readonly beside?: (scope: Scope) => string | undefined;
  /** The tool is always detected, as a built-in check is. */
  readonly always?: true;
}

/** How to check only some files, for a tool that checks each file on its own. The cache and `--changed` use it. */
export interface PerFile {
  /** Globs of the files that can change its verdict on other files. When one changes, everything is checked. */
  readonly configs: readonly string[];
  /**
   * The adjustable arguments that make it check just `files` (from `cwd`; all exist) under its own include and ignore
   * rules, and pass when those leave none. `undefined` when that cannot be done, and `'none'` when it would check none.
   */
  args(files: readonly string[], invocation: Invocation): readonly string[] | 'none' | undefined;
}

/** What the shares of a split check show only together. */
export interface JoinedShares {
  /** `file` is from the project root. */
  readonly findings: readonly Finding[];
  /** Why it cannot pass, though every shard did. */
  readonly incomplete: string | undefined;
  /** How many tests ran. */
  readonly tests: number;
  /** The text of each report to leave among the extras. */
  readonly extras: Readonly<Record<string, string>>;
}

/** How a test runner's files are split among shards. A `share` is JSON that holds no path of its machine. */
export interface Splitting {
  applies(invocation: Invocation): boolean;
  /**
   * Runs one shard's share through `start`, and gives the adjustable arguments for the parser. A suite that turns out
   * not to split runs whole in the first shard, with no share, and gives `undefined` in the others.
   */
  run(
    context: RunContext,
    shard: Shard,
    start: (args: readonly string[]) => Promise<number>,
  ): Promise<{ exitCode: number; args: readonly string[]; share?: unknown } | undefined>;
  /** It runs where the tool may not be installed. */
  join(shares: readonly unknown[]): Promise<JoinedShares>;
}

type Field<T, From> = T | ((from: From) => T);

/**
 * One tool in one slot: data, plus a parser. The tool is started as `subcommand`, `reportArgs`, then the adjustable
 * arguments. A check passes when the exit code is 0, the parser knows the output, and nothing in it gates.
 */
export interface AdapterDefinition {
  readonly slot: SlotName;
  readonly description: string;
  /** What shows that a project uses the tool, besides the files and keys in its `config`. */
  readonly detect?: Detection;
  /** It does only part of the slot's job, so it gives way to any other tool, and to a custom check that runs it. */
  readonly secondary?: true;
  /** The program to start. A built-in check has none. */
  readonly program?: Field<ProgramSpec, Scope>;
  /** Other pinned programs that the tool or `run` starts. Each is put on the tool's `PATH`. */
  readonly alsoUses?: Field<readonly ProgramSpec[], Scope>;
  readonly subcommand?: readonly string[];
  /** Arguments that are always passed, because the parser or a full, read-only run depends on them. */
  readonly reportArgs?: Field<readonly string[], RunContext>;
  /** The default for the adjustable arguments, which a config's `args` replaces. */
  readonly args?: Field<readonly string[], Scope>;
  /** Dropped from a config's or a script's arguments: flags that fix, emit, watch or reformat the report. `--out=` takes a value. */
  readonly dropFlags?: readonly string[];
  /** All the arguments of its fix command. */
  readonly fixArgs?: Field<readonly string[], Invocation>;
  /** For a tool that is not `perFile`: the adjustable arguments with which its fix touches only these files. */
  readonly fixOnly?: PerFile['args'];
  /** Changes the arguments of the check or of its fix, so that the tool stays out of other checkouts. */
  exclude?(directories: readonly string[], argv: readonly string[], invocation: Invocation): readonly string[];
  /** Environment variables for the program, such as a switch that keeps it offline. */
  readonly env?: Field<Readonly<Record<string, string>>, Invocation>;
  /** Whether a tool that runs the project's code may use Node's compile cache. An analyser always may. */
  allowsCompileCache?(invocation: Invocation): boolean;
  /** Replaces the single start of the tool, and gives the exit code. `argv` is what would have been passed. */
  run?(context: RunContext, argv: readonly string[]): Promise<number>;

  /** The main artifact: `<check>.<format>`, or `<check>.stdout.txt` or `.stderr.txt` for text. */
  readonly output: {
    readonly from: 'stdout' | 'stderr' | 'file';
    readonly format: 'json' | 'jsonl' | 'report.txt' | 'text';
  };
  /** A directory in `outDir` where it leaves reports, which a cached result must bring back. */
  readonly extras?: string;
  /** The exit codes that mean "it ran, and found something". Any other but 0 is a crash. The default is 1. */
  readonly findingExitCodes?: readonly number[];
  /** Throws on output that it does not recognize, which fails the check. Without it the exit code alone decides. */
  parse?(input: ParseInput): ToolReport;
  /** For `qa`: what a report that `parse` accepted says of the code as a whole. */
  measure?(text: string, findings: readonly Finding[]): Measurement;
  /** What to do next, by rule, where the tool's own message does not say. A red run prints it once. */
  readonly advice?: Readonly<Record<string, string>>;
  /** Its findings can be grandfathered. */
  readonly baseline?: true;

  /** The check runs only when the config asks for it, even if its slot is on by default. */
  readonly optIn?: true;
  readonly order?: Field<Order | undefined, Scope>;
  /** Checks that share this name and a root run one at a time, as cargo's must. */
  readonly exclusive?: Field<string | undefined, Scope>;
  /** Whether the plan lists it when the config does not. Without this it always does. */
  isNeeded?(scope: Scope, plan: Pick<Plan, 'targets' | 'unread'>): boolean;
  /** For a tool that runs a package script, which the first argument names: the directories in which it does. */
  readonly scriptDirectories?: (invocation: Omit<Invocation, 'version'>) => readonly string[];
  /** Why it cannot apply here, such as an audit that the package manager lacks. The check is then skipped. */
  unavailable?(scope: Scope): string | undefined;
  /** What the tool reads, which the cache keys its result on. Without this, or with `undefined`, it always runs. */
  readonly reads?: Field<Reads | undefined, Invocation>;
  readonly perFile?: PerFile;
  readonly splitting?: Splitting;
  /**
   * For `--changed`: the adjustable arguments that cover all that `changed` (from `cwd`, deleted files too) can affect.
   * `undefined` runs it whole, and `'none'` skips it. A `perFile` tool needs none.
   */
  affected?(changed: readonly string[], context: RunContext): Promise<readonly string[] | 'none' | undefined>;
}

/** An adapter as the registry holds it. */
export interface Adapter extends AdapterDefinition {
  /** The name of its tool. */
  readonly name: string;
  readonly detect: Detection;
}

/** The value of an adapter field that may depend on where it runs. */
export function resolveField<T extends object | string | number | undefined, From>(
  field: Field<T, From>,
  from: From,
): T {
  return typeof field === 'function' ? field(from) : field;
}
