import type { CheckEntry } from '../config/schema.ts';
import type { SlotName } from '../model/slots.ts';
import type { Adapter } from '../tools/adapter.ts';
import type { Candidate } from './candidate.ts';
import type { FoundTarget } from './layout.ts';

export interface FoundCheck {
  /** A check of the whole repository has no target. */
  readonly target: FoundTarget | undefined;
  readonly name: string;
  readonly slot: SlotName | undefined;
  readonly entry: CheckEntry;
  /** The tool, if checkride knows it. */
  readonly adapter?: Adapter | undefined;
  /** The commands that it runs, if a task of the repository led to it. */
  readonly candidate?: Candidate | undefined;
  /** For a tool that was detected: the file that shows that the repository uses it. */
  readonly evidence?: string | undefined;
  /** Why a plain run leaves it out. */
  readonly whyOnRequest?: string | undefined;
  /** Its entry only keeps a run from detecting a check that would run twice, or that must not run. */
  readonly isPlaceholder?: boolean | undefined;
}

/** The name by which flags and `needs` know a check. */
export function fullNameOf({ target, name }: Pick<FoundCheck, 'target' | 'name'>, hasTargets: boolean): string {
  return target && hasTargets ? `${target.name}:${name}` : name;
}
