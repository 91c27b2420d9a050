import type { HarnessName } from '../names.ts';

/** Starts every message of the gate. Some clients send a block back as the next prompt, which this gives away. */
export const GATE_PREFIX = 'checkride gate:';

export interface StopAnswer {
  /** Keeps the agent working, and is what it reads. */
  readonly block?: string;
  /** For the user, where the client can show one. */
  readonly notice?: string;
}

/** Always JSON with exit 0: a client may take exit 2 for a broken hook, and let the agent stop. */
export function stopReply(harness: HarnessName, { block, notice }: StopAnswer): object {
  if (harness === 'cursor') return { followup_message: block };
  return { ...(block === undefined ? {} : { decision: 'block', reason: block }), systemMessage: notice };
}

export function denyReply(harness: HarnessName, reason: string): object {
  if (harness === 'cursor') return { permission: 'deny', agent_message: reason, user_message: reason };
  if (harness === 'gemini') return { decision: 'deny', reason };
  const decision = { permissionDecision: 'deny', permissionDecisionReason: reason };
  return harness === 'copilot' ? decision : { hookSpecificOutput: { hookEventName: 'PreToolUse', ...decision } };
}
