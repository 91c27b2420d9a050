import { REMINDER_SETTINGS } from '../../agents/names.ts';
import { oneLine, plural } from '../../lib/text.ts';
import type { Io } from '../../model/io.ts';
import { Draft } from '../../project/draft.ts';
import { stateDir } from '../paths.ts';
import { openProject } from '../project.ts';
import { readRules } from '../rules/load.ts';
import { readCounters } from './counter.ts';
import { type HookState, reminderHookState } from './install.ts';

const MAX_SHOWN_CONVERSATIONS = 10;

export interface Reminder {
  readonly ruleId: string;
  readonly rule: string;
  readonly mode: 'reminderTimed' | 'reminderPrompt';
  /** The number of tool calls between two reminders. */
  readonly frequency: number;
}

export interface ReminderStatus {
  readonly hooks: HookState;
  readonly reminders: readonly Reminder[];
  /** The most recent conversation comes first. `lastCall` is an ISO date. */
  readonly conversations: readonly { readonly id: string; readonly toolCalls: number; readonly lastCall: string }[];
}

export async function reminderStatus(io: Io): Promise<ReminderStatus> {
  const { root, sources } = await openProject(io);
  const reminders = readRules(root, sources).flatMap((rule) =>
    rule.modes
      .filter((mode) => mode !== 'independent')
      .map((mode) => ({ ruleId: rule.id, rule: rule.name, mode, frequency: rule[`${mode}Frequency`] })),
  );
  const conversations = readCounters(stateDir(root, io.env)).map(({ conversation, toolCalls, lastCall }) => ({
    id: conversation,
    toolCalls,
    lastCall: lastCall.toISOString(),
  }));
  return { hooks: reminderHookState(new Draft(root)), reminders, conversations };
}

const HOOK_LINES: Readonly<Record<HookState, string>> = {
  installed: `installed in ${REMINDER_SETTINGS}`,
  stale: 'they name a Node or a prosecheck that has moved. Run "prosecheck install-hooks".',
  missing: 'not installed. Run "prosecheck install-hooks".',
};

const section = (title: string, lines: readonly string[], none: string): string =>
  lines.length === 0 ? `${title}: ${none}\n` : `${title}:\n${lines.map((line) => `  ${line}\n`).join('')}`;

export function describeStatus({ hooks, reminders, conversations }: ReminderStatus): string {
  const calls = conversations[0]?.toolCalls;
  const reminderLines = reminders.map(({ rule, mode, frequency }) => {
    const next = calls === undefined ? '' : `, next in ${frequency - (calls % frequency)}`;
    return `${oneLine(rule)} (${mode}, every ${plural(frequency, 'tool call')}${next})`;
  });
  const conversationLines = conversations
    .slice(0, MAX_SHOWN_CONVERSATIONS)
    .map(({ id, toolCalls, lastCall }) => `${id}  ${plural(toolCalls, 'tool call')}, the last at ${lastCall}`);
  return [
    `Hooks: ${HOOK_LINES[hooks]}\n`,
    section('Reminders', reminderLines, 'none. Give a rule the frontmatter "modes: [independent, reminderTimed]".'),
    section('Conversations', conversationLines, 'none yet.'),
  ].join('');
}
