import type { SlotName } from '../model/slots.ts';
import type { WeakeningKind } from '../model/weakening.ts';
import { Draft } from '../project/draft.ts';
import type { Workspace } from '../project/workspace.ts';
import type { Scope } from './adapter.ts';

// What a tool tells the rest of checkride, besides how to run it. `define-tool.ts` puts these together.

/** The files that configure a tool. Detection, the cache, `guard` and `--static-only` all take their names from here. */
export interface ToolConfig {
  /** Globs from where the tool runs. A match shows that the project uses the tool. */
  readonly files?: readonly string[];
  /** More configs, by base name. They may be there for an editor or another tool, so they do not detect this one. */
  readonly otherFiles?: readonly string[];
  /** Files that only list what the tool leaves out, by base name. */
  readonly ignoreFiles?: readonly string[];
  /** The keys of `package.json` that hold its config. One of them shows that the project uses the tool. */
  readonly packageKeys?: readonly string[];
  /** More configs that it reads, such as `tsconfig.json`. The cache follows the paths that they name. */
  readonly alsoReads?: readonly string[];
}

/** Where a package script runs. */
export interface ScriptPlace extends Pick<Scope, 'root' | 'cwd'> {
  /** Those of its package and of the top of its workspace. */
  readonly dependencies: Readonly<Record<string, string>>;
}

/** A task of one package of a workspace. */
export interface GraphTask {
  /** From the top of the workspace; `.` for the top itself. */
  readonly directory: string;
  readonly name: string;
}

/** A task that a runner's own files define, or that its plugins infer, in place of a package script. */
export interface RunnerTask extends GraphTask {
  /** The file that defines it, from the top of the workspace. */
  readonly file: string;
  /** Shell text, each with the directory that it runs in, from the top of the workspace. */
  readonly commands: readonly { readonly text: string; readonly directory: string }[];
  /** The command that has the runner run it, at the top of the workspace. */
  readonly start: readonly string[];
}

/** What a task runner would do in a workspace, as far as its files say. */
export interface TaskGraph {
  readonly tasks: readonly RunnerTask[];
  /**
   * The tasks that a call of the runner asks for, and the arguments that it passes to them. `undefined` when unknown.
   * A task that has no command gives way to the nearest ones that it depends on.
   */
  select(args: readonly string[]): { tasks: readonly GraphTask[]; args: readonly string[] } | undefined;
  /** Every task with a command that the runner would run before this one, nearest last. */
  dependenciesOf(task: GraphTask): readonly GraphTask[];
  /** The `args` with which the runner's adapter, at the top of the workspace, runs these tasks. */
  argsToRun(tasks: readonly GraphTask[]): readonly string[];
  /** What could not be read. Each file is from the top of the workspace. */
  readonly unread: readonly { readonly file: string; readonly reason: string }[];
}

/** How to read a package script that starts the tool's program. `{}` suits most tools. */
export interface ScriptUsage {
  /** Another name for its program. */
  readonly alsoStartedAs?: string;
  /** Commands that its check runs by itself, so that a script's call of one needs no check of its own. */
  readonly alsoRuns?: readonly string[];
  /** Matches a first argument that means the adapter's subcommand, though it is not that word. */
  readonly impliesSubcommand?: RegExp;
  /** The tool leaves globs to the shell. It then gets each glob's directory, so that it also finds tomorrow's files. */
  readonly takesNoGlobs?: true;
  /** The check's arguments, or `undefined` when this call is no check for the slot. `args` is `written` less `dropFlags`. */
  checkArgs?(args: readonly string[], written: readonly string[], slot: SlotName): readonly string[] | undefined;
  /** The arguments of one call that does the work of two, or `undefined`. The default joins their operands. */
  readonly merge?: (left: readonly string[], right: readonly string[]) => readonly string[] | undefined;
  /** For a wrapper: the commands that this call starts, which are adopted in its place. `undefined` when unknown. */
  readonly unwrap?: (args: readonly string[], place: ScriptPlace) => readonly (readonly string[])[] | undefined;
  /** For a task runner: reads its graph, if the workspace uses it. `files` are from the top of the workspace. */
  readonly readGraph?: (workspace: Workspace, files: readonly string[]) => TaskGraph | undefined;
  /** Matches the flags that leave a call's files and tests as they are, such as `--coverage`. Two calls that differ only in those run once. */
  readonly additiveFlags?: RegExp;
  /** Whether the call checks single files, and so cannot stand for the whole slot. */
  isPartial?(args: readonly string[]): boolean;
  /** Whether the call writes a build, which a later command may run. */
  emits?(written: readonly string[], place: ScriptPlace): boolean;
}

/** A formatter's settings, with the values as its config spells them. */
export interface FormatterSettings {
  readonly indentStyle?: unknown;
  readonly indentWidth?: unknown;
  readonly lineWidth?: unknown;
  readonly lineEnding?: unknown;
}

/** What else `init` must know in a repository that uses the tool. It never edits the tool's config. */
export interface Adoption {
  /** Whether the tool's own config turns it off for this slot. */
  isSwitchedOff?(slot: SlotName, scope: Scope): boolean;
  /** The arguments to write in our config, without those that would leave output in the project. */
  withoutOutput?(args: readonly string[]): readonly string[];
  /** What the maintainers should change themselves. */
  advice?(root: string): string | undefined;
  /** For a spelling checker: the text of a comment that makes it accept these words. */
  readonly ignoreWordsDirective?: (words: readonly string[]) => string;
  /** An ignore file that must list the baseline, for a tool that has no such comment. */
  readonly hidesBaselineIn?: string;
  /** For a formatter that the project has a config for: its settings for a file, the strongest first. */
  formatterSettings?(root: string, file: string, editorconfig: FormatterSettings): FormatterSettings[] | undefined;
  /** For a formatter: whether it would put double quotes in this YAML file of the draft. */
  prefersDoubleQuotes?(draft: Draft, file: string): boolean;
  /** For a formatter that would wrap the prose of a Markdown file: the comments that keep it off the text between them. */
  proseFences?(root: string, file: string): readonly [start: string, end: string] | undefined;
}

export type SettingValue = string | number | boolean;

/** One key of a config, whose values changed. A list gives several values. */
export interface SettingEdit {
  readonly key: string;
  readonly before: readonly SettingValue[];
  readonly after: readonly SettingValue[];
}

export interface SettingWeakening {
  readonly kind: WeakeningKind;
  /** What happened to the key, as in `went from 2 to 1`. */
  readonly change: string;
}

/**
 * How `guard` compares two versions of a tool's config. It knows the words that tools commonly use, such as `rules`,
 * `ignore` and `threshold`, so `{}` suits most tools.
 */
export interface GuardPolicy {
  /** The base names to read, in place of all that `config` lists. */
  readonly files?: readonly string[];
  /** For each file that tools share, by base name: matches the start of this tool's keys. Omit a script's extension. */
  readonly sections?: Readonly<Record<string, RegExp>>;
  /** By base name, for a file whose extension does not tell how to read it. `*` stands for any other file. */
  readonly parsers?: Readonly<Record<string, (text: string, file: string) => unknown>>;
  /**
   * Each file is compared on its own, and adding one changes nothing. Otherwise a directory's files count as one
   * config.
   */
  readonly standalone?: true;
  /** Its thresholds are floors, as for coverage. Otherwise they are ceilings, as for complexity. */
  readonly floors?: true;
  /** Matches more keys whose value is the level of a rule. */
  readonly ruleKeys?: RegExp;
  /** The level of a rule that the config does not name. Without this, such a rule may be an error or may be off. */
  readonly unnamedRules?: 'error' | 'warn';
  /** The globs that the tool covers until its config lists files. The default is all source code. */
  readonly coversByDefault?: readonly string[];
  /** For a tool whose rules are files of the project: the paths that may be one. It counts only if it sets `key`. */
  readonly ruleFiles?: { readonly paths: RegExp; readonly key: string };
  /** Gives one name to the keys among which a setting may move. */
  keyOf?(key: string): string;
  /** Classifies an edit that `guard`'s common words would get wrong. `undefined` leaves the edit to those words. */
  classify?(edit: SettingEdit): readonly SettingWeakening[] | undefined;
}

/** How source code silences the tool. Each pattern's first group, if it has one, captures the rules that are named. */
export interface Suppressions {
  /** Each matches from the start of a comment. Patterns of two tools share a key when one may replace the other. */
  readonly comments?: Readonly<Record<string, RegExp>>;
  /** Matches inside a Rust attribute. */
  readonly attribute?: RegExp;
}

/** A tool that `--static-only` may run: it only reads files, unless something in the checkout tells it to do more. */
export interface StaticPolicy {
  /** The slots in which it may run. The default is all that it fills. */
  readonly slots?: readonly SlotName[];
  /** The flags that a repository may give it. Paths inside the project are always allowed. */
  readonly flags?: RegExp;
  /** Set it when a config can make the tool load code, start a program or write. A config that is code then rules it out. */
  readonly configs?: {
    /** The keys that do so, in lower case and without `-` and `_`. */
    readonly refused: readonly string[];
    /** The keys that name more configs. */
    readonly inherits?: readonly string[];
    /** Files that tools share and that may hold its config, besides `package.json`. */
    readonly sharedFiles?: readonly string[];
  };
}

/** What must be in place before the tool can run, besides its own program. */
export interface Prerequisites {
  /** Programs that it takes from `PATH`. `doctor` looks for them. */
  readonly programs?: readonly { readonly bin: string; readonly install: string }[];
  /** For the workflow of an adopted repository, when the language's package manager does not install the tool. */
  readonly ci?: {
    /** The GitHub Actions step that installs it. */
    setUpStep(version: string | undefined): Readonly<Record<string, unknown>>;
    /** The shell lines that ready a target for it. */
    commands(scope: Scope): readonly string[];
    /** What those leave in the target, as lines of `.gitignore`. */
    readonly leaves?: readonly string[];
  };
}
