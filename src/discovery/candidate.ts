import type { SlotName } from '../model/slots.ts';
import type { RunnerGraph } from '../tasks/catalogue.ts';
import type { Step, TaskRun } from '../tasks/step.ts';
import type { ToolUse } from '../tasks/tool-uses.ts';
import type { GraphTask } from '../tools/facets.ts';

/** How a check would run the commands that were found. */
export type Invoker =
  | { readonly by: 'tool'; readonly use: ToolUse }
  | { readonly by: 'task'; readonly run: TaskRun }
  | { readonly by: 'commands'; readonly steps: readonly Step[] }
  | { readonly by: 'runner'; readonly runner: RunnerGraph; readonly tasks: readonly GraphTask[] };

/** Why the commands run. A `fallback` is a tool in a script that fixes or builds, and gives way to one that checks. */
export type Role = 'check' | 'fallback' | 'prerequisite' | 'build';

/** A check that has no name and no target yet. */
export interface Candidate {
  readonly invoker: Invoker;
  readonly role: Role;
  readonly slot: SlotName | undefined;
  /** From the project root. */
  readonly directory: string;
  /** The commands that it accounts for. */
  readonly steps: readonly Step[];
  /** What it needs that may not be at hand, such as a browser. */
  readonly requirement: string | undefined;
  /** CI runs it with no service beside it. */
  readonly isSelfContained: boolean;
  readonly needs: readonly Candidate[];
}

export const READS_BUILD = 'it reads what a build writes';

/** A command that no check runs. */
export interface SetAside {
  readonly step: Step;
  readonly reason: string;
}

export function useOf({ invoker }: Candidate): ToolUse | undefined {
  return invoker.by === 'tool' ? invoker.use : undefined;
}
