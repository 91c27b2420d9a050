import type { HookInput } from '../../agents/hooks/input.ts';
import { truncate } from '../../lib/text.ts';
import type { Io } from '../../model/io.ts';
import type { Rule } from '../rules/rule.ts';
import type { DueReminders } from './schedule.ts';

/** Claude Code moves a longer text into a file, and shows the model only its start. */
const MAX_CONTEXT_LENGTH = 10_000;
const SEPARATOR = '\n\n';

export interface HookAnswer {
  /** The reminders, which the model reads. */
  readonly hookSpecificOutput?: { readonly hookEventName: string; readonly additionalContext: string };
  /** A message that only the user sees. */
  readonly systemMessage?: string;
}

function reminderOf({ name, source, line, directory, description }: Rule, remark: string = ''): string {
  const title = `[prosecheck reminder] ${name} (${source}:${line}${directory && `, for files under ${directory}`})`;
  return [title, remark, description].filter(Boolean).join('\n');
}

/** Short reminders stay whole, and the long ones share the room that is left. A title says where to read the rest. */
function joinWithinLimit(reminders: readonly string[]): string {
  let room = MAX_CONTEXT_LENGTH;
  const limits = new Map<string, number>();
  for (const [index, text] of reminders.toSorted((a, b) => a.length - b.length).entries()) {
    const share = Math.min(text.length, Math.floor(room / (reminders.length - index)) - SEPARATOR.length);
    limits.set(text, share);
    room -= share + SEPARATOR.length;
  }
  return reminders.map((text) => truncate(text, limits.get(text) ?? 0)).join(SEPARATOR);
}

export async function answerFor(
  { timed, prompted }: DueReminders,
  root: string,
  input: HookInput,
  io: Io,
): Promise<HookAnswer> {
  const context = { cwd: root, env: io.env, signal: io.signal };
  const relevance =
    prompted.length > 0 ? await (await import('./relevance.ts')).checkRelevance(context, prompted, input) : undefined;
  const rules = new Set([...prompted.filter((rule) => relevance?.remarks.has(rule)), ...timed]);
  const additionalContext = joinWithinLimit([...rules].map((rule) => reminderOf(rule, relevance?.remarks.get(rule))));
  return {
    ...(rules.size > 0 && { hookSpecificOutput: { hookEventName: input.event ?? 'PostToolUse', additionalContext } }),
    ...(relevance?.problem && { systemMessage: `prosecheck could not check a reminder. ${relevance.problem}` }),
  };
}
