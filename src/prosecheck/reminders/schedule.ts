import path from 'node:path';

import { stampFrom, statOf } from '../../lib/fs/files.ts';
import { StateFile } from '../../lib/fs/state-file.ts';
import { isRecord } from '../../lib/unknown.ts';
import type { Rule } from '../rules/rule.ts';

const SCHEDULE_VERSION = 1;

/** The reminder rules, ready to use, so that a tool call needs no git, no parser and no validator. */
export interface ReminderSchedule {
  readonly root: string;
  /** The stamp of each file that the rules were read from, keyed by its path from the root. */
  readonly stamps: Readonly<Record<string, string>>;
  readonly rules: readonly Rule[];
}

export function scheduleFile(stateDir: string): StateFile<ReminderSchedule> {
  return new StateFile({
    path: path.join(stateDir, 'reminders.json'),
    version: SCHEDULE_VERSION,
    isIntact: ({ stamps, rules }) => isRecord(stamps) && Array.isArray(rules),
  });
}

export function scheduleStampOf(root: string, file: string): string {
  return stampFrom(statOf(path.join(root, file)));
}

/** Returns the stored schedule, or `undefined` when there is none or one of its source files has changed. */
export function currentSchedule(root: string, stateDir: string): ReminderSchedule | undefined {
  const stored = scheduleFile(stateDir).read();
  if (stored?.root !== root) return undefined;
  const isCurrent = Object.entries(stored.stamps).every(([file, stamp]) => scheduleStampOf(root, file) === stamp);
  return isCurrent ? stored : undefined;
}

export interface DueReminders {
  readonly timed: readonly Rule[];
  readonly prompted: readonly Rule[];
}

/** Returns the reminders that are due at a conversation's tool call number `call`. */
export function dueAt(rules: readonly Rule[], call: number): DueReminders {
  const timed = rules.filter(
    (rule) => rule.modes.includes('reminderTimed') && call % rule.reminderTimedFrequency === 0,
  );
  const prompted = rules.filter(
    (rule) => rule.modes.includes('reminderPrompt') && call % rule.reminderPromptFrequency === 0,
  );
  return { timed, prompted };
}
