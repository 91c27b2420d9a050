import { type HookOptions, readHookCall } from '../agents/hooks/call.ts';
import type { Guard } from '../agents/hooks/evaluate.ts';
import type { GateVerdict } from '../agents/hooks/turn.ts';
import { GATE_DEADLINE_SECONDS, GATE_PREFIX } from '../agents/names.ts';
import type { Command } from './command.ts';
import { HOOK_FLAGS } from './hook-flags.ts';
import { type CommandResult, invoke } from './invoke.ts';

export interface GateOptions extends HookOptions {
  /** Lets a turn end unchecked when it changed no file. With no record of the turn's start, the gate runs. */
  readonly ifDirty?: boolean;
  /** Seconds after which it answers "could not run". The default is `CHECKRIDE_GATE_DEADLINE`, or else 840. */
  readonly deadline?: number;
}

/** The exit code is 0 for any verdict, because a client reads the reply only from a hook that exits 0. */
export type GateResult = CommandResult<{
  readonly verdict: GateVerdict;
  /** Whether the agent must keep working. */
  readonly blocked: boolean;
  /** The message is for the agent when it is blocked, and otherwise for the user. */
  readonly message: string | undefined;
}>;

const guard: Guard = {
  compare: async (start, io) => (await import('../guard/since-turn.ts')).weakeningsSince(start, io),
  explain: async (...args) => (await import('../guard/evidence/explain.ts')).explainEvidence(...args),
};

/** Answers a stop hook: reads the client's payload from `stdin`, and writes its reply to `stdout`. */
export function runGate(options: GateOptions = {}): Promise<GateResult> {
  const firedAt = Date.now();
  return invoke(options, async (io) => {
    const call = await readHookCall(options, io);
    const deadlineSeconds = options.deadline || Number(io.env['CHECKRIDE_GATE_DEADLINE']) || GATE_DEADLINE_SECONDS;
    const { answerStop } = await import('../agents/hooks/gate.ts');
    const decision = await answerStop({ call, guard, ifDirty: options.ifDirty ?? false, deadlineSeconds, firedAt }, io);
    const message = decision.block ?? decision.notice;
    const isByHand = options.harness === undefined && io.stdout.isTTY === true;
    if (!isByHand) io.stdout.write(`${JSON.stringify(call.client.replies.stop(decision))}\n`);
    if (options.harness === undefined) io.stderr.write(`${message ?? `${GATE_PREFIX} ${decision.verdict}.`}\n`);
    return { exitCode: 0, verdict: decision.verdict, blocked: decision.block !== undefined, message };
  });
}

export const command: Command<GateOptions> = {
  about:
    "Answer an agent's stop hook: run the checks and the guard, and block the stop unless both pass.\nIt reads the client's JSON on stdin, answers in JSON on stdout, and exits 0 whatever the verdict.",
  example: 'checkride gate --if-dirty < /dev/null',
  flags: {
    ifDirty: { type: 'boolean', help: 'Let a turn end that changed no file' },
    deadline: { type: 'number', value: 'seconds', help: 'When to give up and block (CHECKRIDE_GATE_DEADLINE; 840)' },
    ...HOOK_FLAGS,
  },
  run: runGate,
};
