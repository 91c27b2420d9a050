import type { HookInput } from '../../agents/hooks/input.ts';
import { stringAt } from '../../lib/unknown.ts';
import type { Io } from '../../model/io.ts';
import { findProject, isSameRepository, RULES_FILE, stateDir } from '../paths.ts';
import type { CompiledReminders } from './compile.ts';
import { countCall, dropOldCounters } from './counter.ts';
import type { HookAnswer } from './deliver.ts';
import { currentSchedule, dueAt } from './schedule.ts';

/** The stored schedule notices edits to its own sources but not a new file, so these events compile it afresh. */
function mayAddRules({ event, toolInput }: HookInput): boolean {
  const target = stringAt(toolInput, 'file_path') ?? stringAt(toolInput, 'command') ?? '';
  return event === 'SessionStart' || target.includes(RULES_FILE);
}

/** Reminders follow the agent into a worktree, but not into another repository, whose rules the user never chose. */
function projectOf(input: HookInput, io: Io): string | undefined {
  const startDir = io.env['CLAUDE_PROJECT_DIR'];
  const currentDir = input.cwd ?? io.cwd;
  if (!startDir || startDir === currentDir) return findProject(currentDir);
  return (isSameRepository(startDir, currentDir) ? findProject(currentDir) : undefined) ?? findProject(startDir);
}

/** Returns the answer to one hook event. When no reminder is due, it loads no more code and starts no process. */
export async function remind(input: HookInput, io: Io): Promise<HookAnswer | undefined> {
  const root = projectOf(input, io);
  if (root === undefined || input.session === undefined) return undefined;
  const state = stateDir(root, io.env);
  const stored = mayAddRules(input) ? undefined : currentSchedule(root, state);
  const { rules, problem }: CompiledReminders =
    stored ?? (await (await import('./compile.ts')).compileSchedule(root, state, io));

  const isStart = input.event === 'SessionStart';
  if (isStart) dropOldCounters(state);
  // A subagent has a context of its own, so it is reminded on its own count.
  const conversation = [input.session, stringAt(input.raw, 'agent_id')].filter(Boolean).join('_');
  const due = isStart ? undefined : dueAt(rules, countCall(state, conversation));
  if (problem !== undefined) return { systemMessage: `prosecheck reminders are off until this is mended: ${problem}` };
  if (!due || due.timed.length + due.prompted.length === 0) return undefined;
  return (await import('./deliver.ts')).answerFor(due, root, input, io);
}
