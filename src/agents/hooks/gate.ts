import { withLock } from '../../lib/fs/lock.ts';
import { stringAt } from '../../lib/unknown.ts';
import { explainError, throwIfInterrupted } from '../../model/errors.ts';
import type { Io } from '../../model/io.ts';
import { RunJournal } from '../../project/journal.ts';
import { CLIENTS } from '../clients/all.ts';
import type { HookCall } from './call.ts';
import { decideStop, type StopDecision, weakeningKeyOf } from './decision.ts';
import { couldNotRun, evaluateTurn, type Guard } from './evaluate.ts';
import { hasEnded, NEW_TURN, readTurn, type Stop, type Turn, turnFileOf } from './turn.ts';
import { readWorktreeState } from './worktree-state.ts';

/** Two clients' entries that fire within this time, on the same files, belong to one stop. */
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
  const isOtherEntry = !last.givenTo.includes(call.firedBy) && firedAt < last.time + SAME_STOP_MS;
  return last.digest === digest && (firedAt < last.time || isOtherEntry);
}

/** A client that also fires another's entry is known by the entries that fired for the last stop. */
function maxBlocksFor({ firedBy }: HookCall, { last }: Turn): number {
  return Math.min(...[firedBy, ...(last?.givenTo ?? [])].map((name) => CLIENTS[name].maxBlocks ?? Infinity));
}

/** Decides one stop, and returns the turn with that decision as its `last`. */
async function advanceTurn(request: GateRequest, io: Io, saved: Turn): Promise<Turn & { last: Stop }> {
  const { call } = request;
  const context = { cwd: call.root, env: io.env, signal: io.signal };
  const { digest: digestBefore, snapshot } = await readWorktreeState(context);
  if (saved.last && isSameStop(saved.last, digestBefore, request)) {
    return { ...saved, last: { ...saved.last, givenTo: [...saved.last.givenTo, call.firedBy] } };
  }
  // The counts restart after a turn that the gate let end, unless another stop hook kept that turn going.
  const turn = hasEnded(saved) && !call.input.wasBlocked ? { ...saved, blocks: 0, repeats: 0 } : saved;
  const stopOf = (decision: StopDecision, digest: string): Stop => ({
    ...decision,
    digest,
    time: Date.now(),
    givenTo: [call.firedBy],
  });
  if (isPaused(call)) return { ...turn, last: stopOf({ verdict: 'waiting' }, digestBefore) };
  const unchanged = { ...turn, last: stopOf({ verdict: 'unchanged' }, digestBefore) };
  const isUnchanged = request.ifDirty && turn.start?.digest === digestBefore;
  // A finding can go with no change to the project's files, as when an installed file is edited.
  const hasSeenFindings = (): boolean =>
    new RunJournal(call.root).runsSince(turn.start?.time ?? 0).some(({ tree }) => tree);
  if (isUnchanged && !hasSeenFindings()) return unchanged;

  // A client that has no hook for a prompt starts a turn unannounced, after the stop that ended the last.
  const turnStart = hasEnded(saved) ? saved.last?.time : (turn.start?.time ?? saved.last?.time);
  const findings = await evaluateTurn({ ...request, root: call.root, start: turn.start, turnStart, snapshot }, io);
  if (isUnchanged && findings.weakenings.length === 0) return unchanged;
  const repeats = turn.last?.digest === digestBefore ? turn.repeats : 0;
  const decision = decideStop(findings, { ...turn, repeats }, maxBlocksFor(call, turn));
  if (decision.verdict === 'green') return { ...turn, last: stopOf(decision, digestBefore) };
  const newBlocks = Number(decision.block !== undefined);
  return {
    ...turn,
    blocks: turn.blocks + newBlocks,
    repeats: repeats + newBlocks,
    asked: [...new Set([...turn.asked, ...findings.weakenings.map(weakeningKeyOf)])],
    // What the run itself wrote, such as a pruned baseline, is no progress by the agent.
    last: stopOf(decision, (await readWorktreeState(context)).digest),
  };
}

/** Answers one stop. It throws only when interrupted: any other fault is "could not run", which blocks. */
export async function answerStop(request: GateRequest, io: Io): Promise<StopDecision> {
  try {
    const file = turnFileOf(request.call);
    const decideAndRecord = async (): Promise<StopDecision> => {
      const turn = await advanceTurn(request, io, readTurn(file));
      file.write({ turn });
      return turn.last;
    };
    return await withLock(file.path, decideAndRecord, { signal: io.signal });
  } catch (error) {
    throwIfInterrupted(io.signal);
    // The count of blocks cannot be stored, so the gate blocks once and relies on the client to say that it has.
    const turn = request.call.input.wasBlocked ? { ...NEW_TURN, blocks: 1, repeats: Infinity } : NEW_TURN;
    return decideStop(couldNotRun(explainError(error)), turn);
  }
}
