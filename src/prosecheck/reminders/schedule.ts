import path from 'node:path';

import { readText, stampFrom, statOf } from '../../lib/fs/files.ts';
import { parsedJson } from '../../lib/unknown.ts';
import type { Rule } from '../rules/rule.ts';

export const SCHEDULE_VERSION = 1;

/** The reminder rules, ready to use, so that a tool call needs no git, no parser and no validator. */
export interface ReminderSchedule {
  readonly version: typeof SCHEDULE_VERSION;
  readonly root: string;
  /** What the rules were read from, by path from the root. */
  readonly stamps: Readonly<Record<string, string>>;
  readonly rules: readonly Rule[];
}

export const scheduleFile = (stateDir: string): string => path.join(stateDir, 'reminders.json');

export function scheduleStampOf(root: string, file: string): string {
  return stampFrom(statOf(path.join(root, file)));
}

/** `undefined` when there is none, or a file that it came from has changed. */
export function currentSchedule(root: string, stateDir: string): ReminderSchedule | undefined {
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- our own file, told from any other by its version
  const stored = parsedJson(readText(scheduleFile(stateDir)) ?? '') as ReminderSchedule | undefined;
  if (stored?.version !== SCHEDULE_VERSION || stored.root !== root) return undefined;
  return Object.entries(stored.stamps).every(([file, stamp]) => scheduleStampOf(root, file) === stamp)
    ? stored
    : undefined;
}

export interface Due {
  readonly timed: readonly Rule[];
  readonly prompted: readonly Rule[];
}

/** The reminders for a conversation's tool call of this number. */
export function dueAt(rules: readonly Rule[], call: number): Due {
  const timed = rules.filter(
    (rule) => rule.modes.includes('reminderTimed') && call % rule.reminderTimedFrequency === 0,
  );
  const prompted = rules.filter(
    (rule) => rule.modes.includes('reminderPrompt') && call % rule.reminderPromptFrequency === 0,
  );
  return { timed, prompted };
}
