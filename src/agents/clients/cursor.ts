import type { Client } from './client.ts';

export const cursor: Client = {
  settings: { path: '.cursor/hooks.json', isFlat: true, skeleton: { version: 1 } },
  markers: ['.cursor', '.cursorrules'],
  events: { gate: 'stop', dirty: 'beforeSubmitPrompt', protect: 'preToolUse' },
  editTools: 'Write|StrReplace|Edit|ApplyPatch|Delete',
  projectDir: '.',
  timeout: (timeout) => ({ timeout }),
  // Cursor's default limit of 5 would end the turn before the gate's own cap, without telling the user.
  gateKeys: { loop_limit: null },
  replies: {
    turnStarted: { continue: true },
    stop: ({ block }) => ({ followup_message: block }),
    denyEdit: (reason) => ({ permission: 'deny', agent_message: reason, user_message: reason }),
  },
  wasBlockedPattern: 'loop_count.: *[1-9]',
  isSenderOf: (payload) => 'cursor_version' in payload,
};
