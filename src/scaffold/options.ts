import type { CommandLine } from '../../generators/model.ts';
import type { FoundCommand } from '../discovery/commands.ts';
import type { Creation } from '../model/creation.ts';
import type { IoOptions } from '../model/io.ts';
import type { AppKind, PackageManager } from '../model/slots.ts';
import type { Unread } from '../tasks/task.ts';

export const NEW_PROJECT_LANGUAGES = ['ts', 'go', 'rust'] as const;

export interface InitOptions extends IoOptions {
  /** The project's directory, from `cwd`. It need not exist. */
  readonly dir?: string;
  readonly lang?: (typeof NEW_PROJECT_LANGUAGES)[number];
  readonly shape?: string;
  /** The kind of the first app. Without it, a flat project is a library. */
  readonly kind?: AppKind;
  /** With `false`, the project gets no example code. */
  readonly starter?: boolean;
  readonly name?: string;
  readonly scope?: string;
  readonly module?: string;
  readonly license?: string;
  readonly author?: string;
  readonly pm?: PackageManager;
  /** Slots and add-ons to set up. */
  readonly add?: readonly string[];
  /** The target that gets the slots of `add`. */
  readonly target?: string;
  readonly baseline?: boolean;
  readonly install?: boolean;
  /** Takes the default for every open question. */
  readonly yes?: boolean;
  readonly force?: boolean;
  readonly dryRun?: boolean;
  readonly json?: boolean;
  /** `<package>@<version>`: a published checkride to pin, in place of a vendored copy. */
  readonly runtime?: string;
  readonly template?: string;
  /** `key=value` answers for the template. */
  readonly set?: readonly string[];
  /** The agent hooks to write. The default is all of them. */
  readonly hook?: readonly string[];
  readonly noHook?: boolean;
  readonly harness?: readonly string[];
  readonly ci?: boolean;
}

/** What `init` is about to do, in a new project or an existing one. */
export interface InitPlan {
  readonly mode: 'new' | 'existing';
  readonly creation: Creation;
  /** In an existing repository: what becomes of each of its commands, and the files that could not be read. */
  readonly commands?: readonly FoundCommand[];
  readonly unread?: readonly Unread[];
  /** Lines that tell the user what was found or decided. */
  readonly notes: readonly string[];
  /** The steps that need the network. */
  readonly install: readonly CommandLine[];
  readonly check: CommandLine;
  /** The manager that the project pins, which `--install` fetches when the machine has none that works. */
  readonly pinnedManager?: PackageManager | undefined;
  /** Runs in place of the first check, once the files are written and any install is done. */
  readonly finish?: () => Promise<number>;
}
