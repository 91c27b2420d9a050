import { withLock } from '../../lib/fs/lock.ts';
import { stringAt } from '../../lib/unknown.ts';
import { explainError, throwIfInterrupted } from '../../model/errors.ts';
import type { Io } from '../../model/io.ts';
import type { HookCall } from './call.ts';
import { keyOf, rule, type Ruling } from './decision.ts';
import { couldNotRun, judge } from './evaluate.ts';
import { hasEnded, NEW_TURN, readTurn, type Stop, type Turn, turnFileOf, writeTurn } from './turn.ts';
import { lookAt } from './worktree-state.ts';

const SAME_STOP_MS = 60_000;

export interface GateRequest {
  readonly call: HookCall;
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
  const { digest: before, snapshot } = await lookAt(context);
  if (saved.last && isSameStop(saved.last, before, request)) {
    return { ...saved, last: { ...saved.last, givenTo: [...saved.last.givenTo, call.entry] } };
  }
  // Another stop hook may have kept a turn going that we let end.
  const turn = hasEnded(saved) && !call.input.wasBlocked ? { ...saved, blocks: 0, repeats: 0 } : saved;
  const stop = (ruling: Ruling, digest: string): Stop => ({
    ...ruling,
    digest,
    time: Date.now(),
    givenTo: [call.entry],
  });
  if (isPaused(call)) return { ...turn, last: stop({ verdict: 'waiting' }, before) };
  if (request.ifDirty && turn.start?.digest === before)
    return { ...turn, last: stop({ verdict: 'unchanged' }, before) };

  const judgement = await judge({ ...request, root: call.root, start: turn.start, snapshot }, io);
  const repeats = turn.last?.digest === before ? turn.repeats : 0;
  const ruling = rule(judgement, { ...turn, repeats });
  if (ruling.verdict === 'green') return { ...turn, last: stop(ruling, before) };
  const added = Number(ruling.block !== undefined);
  return {
    ...turn,
    blocks: turn.blocks + added,
    repeats: repeats + added,
    asked: [...new Set([...turn.asked, ...judgement.weakenings.map(keyOf)])],
    // What the run itself wrote, such as a pruned baseline, is no progress by the agent.
    last: stop(ruling, (await lookAt(context)).digest),
  };
}

/** Answers one stop. It throws only when interrupted: any other fault is "could not run", which blocks. */
export async function answerStop(request: GateRequest, io: Io): Promise<Ruling> {
  try {
    const file = turnFileOf(request.call);
    const decideAndRecord = async (): Promise<Ruling> => {
      const turn = await decide(request, io, readTurn(file));
      writeTurn(file, turn);
      return turn.last;
    };
    return await withLock(file, decideAndRecord, { signal: io.signal });
  } catch (error) {
    throwIfInterrupted(io.signal);
    // With nowhere to count, only the client's own flag keeps this from blocking for ever.
    const turn = request.call.input.wasBlocked ? { ...NEW_TURN, blocks: 1, repeats: Infinity } : NEW_TURN;
    return rule(couldNotRun(explainError(error)), turn);
  }
}
