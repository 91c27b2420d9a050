import { withLock } from '../../lib/fs/lock.ts';
import { stringAt } from '../../lib/unknown.ts';
import { explainError, throwIfInterrupted } from '../../model/errors.ts';
import type { Io } from '../../model/io.ts';
import type { HookCall } from './call.ts';
import { decideStop, keyOf, type StopDecision } from './decision.ts';
import { couldNotRun, evaluateTurn, type Guard } from './evaluate.ts';
import { hasEnded, NEW_TURN, readTurn, type Stop, type Turn, turnFileOf } from './turn.ts';
import { readWorktreeState } from './worktree-state.ts';

const SAME_STOP_MS = 60_000;

export interface GateRequest {
  readonly call: HookCall;
  readonly guard: Guard;
  readonly ifDirty: boolean;
  readonly deadlineSeconds: number;
  /** When the client fired the hook. */
  readonly firedAt: number;
}

/** The user stopped the agent, or a subagent is still editing and will wake it. Either way another stop will come. */
function isPaused({ input }: HookCall): boolean {
  const tasks = [input.raw['background_tasks']].flat();
  const isEditing = (task: unknown): boolean =>
    stringAt(task, 'type') === 'subagent' && stringAt(task, 'status') === 'running';
  return stringAt(input.raw, 'status') === 'aborted' || tasks.some(isEditing);
}

/** Copilot and Cursor fire Claude Code's entry as well as their own, one after the other or both at once. */
function isSameStop(last: Stop, digest: string, { call, firedAt }: GateRequest): boolean {
  const isOtherEntry = !last.givenTo.includes(call.entry) && firedAt < last.time + SAME_STOP_MS;
  return last.digest === digest && (firedAt < last.time || isOtherEntry);
}

async function decide(request: GateRequest, io: Io, saved: Turn): Promise<Turn & { last: Stop }> {
  const { call } = request;
  const context = { cwd: call.root, env: io.env, signal: io.signal };
  const { digest: before, snapshot } = await readWorktreeState(context);
  if (saved.last && isSameStop(saved.last, before, request)) {
    return { ...saved, last: { ...saved.last, givenTo: [...saved.last.givenTo, call.entry] } };
  }
  // Another stop hook may have kept a turn going that we let end.
  const turn = hasEnded(saved) && !call.input.wasBlocked ? { ...saved, blocks: 0, repeats: 0 } : saved;
  const stop = (decision: StopDecision, digest: string): Stop => ({
    ...decision,
    digest,
    time: Date.now(),
    givenTo: [call.entry],
  });
  if (isPaused(call)) return { ...turn, last: stop({ verdict: 'waiting' }, before) };
  if (request.ifDirty && turn.start?.digest === before)
    return { ...turn, last: stop({ verdict: 'unchanged' }, before) };

  const judgement = await evaluateTurn({ ...request, root: call.root, start: turn.start, snapshot }, io);
  const repeats = turn.last?.digest === before ? turn.repeats : 0;
  const decision = decideStop(judgement, { ...turn, repeats });
  if (decision.verdict === 'green') return { ...turn, last: stop(decision, before) };
  const added = Number(decision.block !== undefined);
  return {
    ...turn,
    blocks: turn.blocks + added,
    repeats: repeats + added,
    asked: [...new Set([...turn.asked, ...judgement.weakenings.map(keyOf)])],
    // What the run itself wrote, such as a pruned baseline, is no progress by the agent.
    last: stop(decision, (await readWorktreeState(context)).digest),
  };
}

/** Answers one stop. It throws only when interrupted: any other fault is "could not run", which blocks. */
export async function answerStop(request: GateRequest, io: Io): Promise<StopDecision> {
  try {
    const file = turnFileOf(request.call);
    const decideAndRecord = async (): Promise<StopDecision> => {
      const turn = await decide(request, io, readTurn(file));
      file.write({ turn });
      return turn.last;
    };
    return await withLock(file.path, decideAndRecord, { signal: io.signal });
  } catch (error) {
    throwIfInterrupted(io.signal);
    // With nowhere to count, only the client's own flag keeps this from blocking for ever.
    const turn = request.call.input.wasBlocked ? { ...NEW_TURN, blocks: 1, repeats: Infinity } : NEW_TURN;
    return decideStop(couldNotRun(explainError(error)), turn);
  }
}
