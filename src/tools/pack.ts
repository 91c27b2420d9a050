import type { Install, InstallSite } from '../model/install.ts';
import type { ProgramSpec } from '../model/program.ts';
import type { PackName, SlotName } from '../model/slots.ts';
import type { Scope } from './adapter.ts';
import type { GuardPolicy, Suppressions } from './facets.ts';

/** A command that adoption knows to be a check, though checkride has no definition of its tool. */
export interface KnownCommand {
  readonly slot: SlotName;
  readonly subcommand?: string;
  /** The flag that keeps it from writing. */
  readonly readOnly?: string;
  /** It does the slot's whole job, and does not only add to it. */
  readonly fillsSlot?: true;
}

export interface InstallRequest {
  /** The programs of the target's checks. */
  readonly programs: readonly ProgramSpec[];
  /** More Python packages, as arguments of `pip install`. */
  readonly requirements: readonly string[];
  readonly site: InstallSite;
}

/** What belongs to a language, and to no one tool. */
export interface Pack {
  readonly name: PackName;
  /** Globs, from a directory, of files that make it a project of this pack. */
  readonly markers: readonly string[];
  /** The extensions of its source files, with the dot. */
  readonly extensions: readonly string[];
  /** For files that steer several tools, such as a workspace's list of members. The key is what `guard` calls them. */
  readonly guard?: Readonly<Record<string, GuardPolicy>>;
  /** The suppression comments of tools that checkride has no definition of. */
  readonly suppressions?: Suppressions;
  /** The command with which a target's framework generates the types that its sources use. */
  typeGenerator?(scope: Scope): readonly string[] | undefined;
  /** Commands that are known to be checks, by the name of their program. */
  readonly knownCommands?: Readonly<Record<string, KnownCommand>>;
  /** What an adopted repository runs to fetch a target's dependencies, and the programs of its checks. */
  installs?(scope: Scope, request: InstallRequest): Install[];
}
