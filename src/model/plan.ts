import type { Finding } from './finding.ts';
import type { FindingsFormat } from './findings-format.ts';
import type { MissingProgram, ResolvedProgram } from './program.ts';
import type { Explanation, ReasonCode } from './reasons.ts';
import type { Shard } from './shard.ts';
import type { Language, Order, PackageManager, PackName, SlotName } from './slots.ts';

/**
 * What a check may read, which is what the cache keys it on. Start from the whole tree and claim only what
 * a test with the real tool shows. Globs match paths from the project root, dotfiles included.
 */
export interface Reads {
  /**
   * An `analyser` gets only the variables in `env`, and of git-ignored files reads only `ignored`.
   * `code` runs the project's code (tests, custom checks): it may read any file and any variable.
   */
  readonly kind: 'analyser' | 'code';
  /**
   * The probe sees everything that the tool reads, so the fields about files add nothing. Otherwise it records only
   * what a tool that runs on Node reads outside the project's own files. `code` that it cannot see is never replayed.
   */
  readonly observed?: true;
  /** Files whose content it never reads. Their names still count. */
  readonly never?: readonly string[];
  /** The other way to say `never`: it reads the content of no file but these. */
  readonly only?: readonly string[];
  /** Git-ignored files that an analyser can read, such as generated sources. `!dist` undoes the globs before it there. */
  readonly ignored?: readonly string[];
  /** It also notices which git-ignored files exist. */
  readonly namesOfIgnored?: true;
  /** An analyser that loads a config which is code: any ignored file and any variable may count. */
  readonly loadsCode?: boolean;
  /** The variables an analyser needs beyond the common ones. A trailing `*` matches a prefix. */
  readonly env?: readonly string[];
  /** Files outside the project: a relative name is looked for in every ancestor; `~/` and absolute paths as given. */
  readonly outside?: readonly string[];
  /** The user's promise that the check reads these files and no others. */
  readonly inputs?: readonly string[];
}

export type Origin = 'config' | 'detected' | 'built-in' | 'custom' | 'defaults';

export interface Target {
  readonly name: string;
  readonly pack: Language;
  /** From the project root; `.` for the root itself. */
  readonly root: string;
  /** Globs from the target's root. */
  readonly include?: readonly string[];
  readonly exclude?: readonly string[];
  /** It also covers the targets of its language that lie inside it. */
  readonly includeNested?: boolean;
  readonly packageManager?: PackageManager;
}

/** One line of a run. Plain data, so that a plan can be cached. */
export interface PlannedCheck {
  /** `lint`, `web:lint`, or any name that the config gives. */
  readonly name: string;
  readonly description: string;
  readonly slot?: SlotName;
  readonly pack?: PackName;
  readonly target?: string;
  /** `null` for a custom check and for an empty slot. */
  readonly adapter: string | null;
  readonly origin?: Origin;
  readonly detectedBy?: string;
  readonly note?: string;
  /** From the project root. */
  readonly cwd: string;
  readonly order: Order;
  /** The full names of the checks that must pass first. */
  readonly needs?: readonly string[];
  /** Seconds; 0 is no limit. */
  readonly timeout: number;
  /** Checks that share this run one at a time. */
  readonly exclusive?: string;
  /** Stays out of a run until a flag asks for it. */
  readonly onRequest?: true;
  /** Why it will not run. */
  readonly skip?: string;
  readonly skipCode?: ReasonCode;
  /** The check's main program first, then any that it also uses. A built-in check has none. */
  readonly programs: readonly ResolvedProgram[];
  readonly missing?: MissingProgram;
  /** The adjustable arguments: the config's, or else the adapter's. */
  readonly args: readonly string[];
  /** Variables that the config sets for the tool. */
  readonly env?: Readonly<Record<string, string>>;
  readonly fixArgs?: readonly string[];
  readonly changedArgs?: readonly string[];
  readonly skipExitCode?: number;
  /** How to read the findings of a custom check. */
  readonly findings?: FindingsFormat;
  /** Absent when the result is never stored. */
  readonly reads?: Reads;
  /** Why it has no `reads`, though its tool usually does. */
  readonly uncached?: string;
  /** A hint for each rule whose findings do not say how to fix them. */
  readonly advice?: Readonly<Record<string, string>>;
  /** Its findings can be grandfathered. */
  readonly baselinable?: true;
  /** Its tool checks each file alone. */
  readonly perFile?: true;
  /** Its tool can run a share of its files. */
  readonly splits?: boolean;
  /** In a run with `--shard`: it runs only this share. */
  readonly shard?: Shard;
  /** In a run that has needs: the number of its wave, which overrides `order`. */
  readonly wave?: number;
  /** In a run that has needs: `--changed` does not narrow it. */
  readonly isWhole?: boolean;
  /** In a run that has needs: it may write files that a later check needs. */
  readonly prepares?: boolean;
}

export interface GateScope {
  readonly only?: readonly string[];
  readonly skip?: readonly string[];
  readonly changed?: boolean;
}

/** The root's project, or an outermost target, whose code no check reads. */
export interface UnreadProject {
  readonly language: Language;
  /** From the project root, as `file` is. */
  readonly root: string;
  /** Where its checks go in the config, as in `targets.web.checks`. */
  readonly table: string;
  /** One of its source files. */
  readonly file: string;
  /** A tool that could check it. */
  readonly linter: string | undefined;
}

/** Every check the project has, before any flag narrows it. `doctor`, `--list`, `fix`, `watch` and `gate` all read it. */
export interface Plan {
  /** Absolute, with symlinks resolved. */
  readonly root: string;
  readonly packageManager?: PackageManager;
  /** The config's targets. */
  readonly targets: readonly Target[];
  /** In run order. */
  readonly checks: readonly PlannedCheck[];
  readonly changedBase?: string;
  readonly cacheIgnore: readonly string[];
  readonly unclaimedIgnore: readonly string[];
  readonly unread: readonly UnreadProject[];
  /** A sentence for each `test` script that runs more than the checks do. */
  readonly drift: readonly string[];
  readonly gate: GateScope;
  /** Absolute paths of the config files that were read. */
  readonly configFiles: readonly string[];
}

/** What became of one planned check. */
export interface Outcome extends Explanation {
  readonly check: PlannedCheck;
  readonly status: 'passed' | 'failed' | 'skipped';
  /** -1 for a tool that timed out or did not start, `null` for a skipped check. */
  readonly exitCode: number | null;
  readonly durationMs: number;
  /** The findings that the baseline does not hold. */
  readonly findings: readonly Finding[];
  /** The findings that the baseline holds. */
  readonly baselined?: readonly Finding[];
  /**
   * Why it was skipped, or a failure that `findings` do not account for: a crash, a timeout, unknown output, a tool
   * that stopped early. A failed outcome with a reason is never masked and never prunes the baseline.
   */
  readonly reason?: string;
  /** With `need-failed`: the check that ran and failed, which it needs directly or through another. */
  readonly blockedBy?: string;
  /** The end of the tool's output, for a failure with a reason. */
  readonly excerpt?: string;
  /** The main artifact, from the output directory. */
  readonly outputFile: string | null;
  /** All its artifacts. */
  readonly artifacts?: readonly string[];
  readonly argv?: readonly string[];
  /** The reports that its tool left beside the artifacts, such as coverage. A cached result brings them back. */
  readonly extras?: readonly string[];
  /** The file with its `TestList`, from the output directory. Only a run of the whole suite has one. */
  readonly testList?: string;
  /** How many test files ran, and how many earlier passes stood in for the others. */
  readonly testFiles?: { readonly ran: number; readonly reused: number };
  /** The test files, or else the check, that have both failed and passed on the same inputs. */
  readonly flaky?: readonly string[];
  /** What `merge` needs of a check that ran one shard's share. Only its adapter reads it. */
  readonly share?: unknown;
  readonly cached?: true;
  /** `--changed` narrowed it, so a finding that is absent may not be fixed. */
  readonly narrowed?: true;
}
