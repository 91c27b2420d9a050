import type { HookInput } from '../../agents/hooks/input.ts';
import { stringAt } from '../../lib/unknown.ts';
import type { Io } from '../../model/io.ts';
import { findProject, isSameRepository, RULES_FILE, stateDir } from '../home.ts';
import type { Compiled } from './compile.ts';
import { countCall, dropOldCounters } from './counter.ts';
import type { HookAnswer } from './deliver.ts';
import { currentSchedule, dueAt } from './schedule.ts';

/** A stored schedule knows the files it came from, but not a new one, such as this very call may have written. */
function mayAddRules({ event, toolInput }: HookInput): boolean {
  const target = stringAt(toolInput, 'file_path') ?? stringAt(toolInput, 'command') ?? '';
  return event === 'SessionStart' || target.includes(RULES_FILE);
}

/** Reminders follow the agent into a worktree, but not into another repository, whose rules the user never chose. */
function projectOf(input: HookInput, io: Io): string | undefined {
  const started = io.env['CLAUDE_PROJECT_DIR'];
  const current = input.cwd ?? io.cwd;
  if (!started || started === current) return findProject(current);
  return (isSameRepository(started, current) ? findProject(current) : undefined) ?? findProject(started);
}

/** What to tell Claude Code after one hook event. With nothing due, it loads nothing more and starts nothing. */
export async function remind(input: HookInput, io: Io): Promise<HookAnswer | undefined> {
  const root = projectOf(input, io);
  if (root === undefined || input.session === undefined) return undefined;
  const state = stateDir(root, io.env);
  const { rules, problem }: Compiled =
    (mayAddRules(input) ? undefined : currentSchedule(root, state)) ??
    (await (await import('./compile.ts')).compileSchedule(root, state, io));

  const isStart = input.event === 'SessionStart';
  if (isStart) dropOldCounters(state);
  // A subagent has a context of its own, so it is reminded on its own count.
  const conversation = [input.session, stringAt(input.raw, 'agent_id')].filter(Boolean).join('_');
  const due = isStart ? undefined : dueAt(rules, countCall(state, conversation));
  if (problem !== undefined) return { systemMessage: `prosecheck reminders are off until this is mended: ${problem}` };
  if (!due || due.timed.length + due.prompted.length === 0) return undefined;
  return (await import('./deliver.ts')).answerFor(due, root, input, io);
}
