import type { Client } from './client.ts';

export const claude: Client = {
  settings: { path: '.claude/settings.json' },
  isAlwaysSetUp: true,
  markers: [],
  instructions: { file: 'CLAUDE.md', title: 'Claude Code', line: '@AGENTS.md' },
  events: { gate: 'Stop', dirty: 'UserPromptSubmit', protect: 'PreToolUse' },
  editTools: 'Edit|MultiEdit|Write|NotebookEdit',
  projectDir: '${CLAUDE_PROJECT_DIR:-.}',
  timeout: (timeout) => ({ timeout }),
  gateKeys: { statusMessage: 'checkride gate' },
  replies: {
    turnStarted: {},
    stop: ({ block, notice }) => ({
      ...(block !== undefined && { decision: 'block', reason: block }),
      systemMessage: notice,
    }),
    denyEdit: (reason) => ({
      hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reason },
    }),
  },
  wasBlockedPattern: 'stop_hook_active.: *true',
};
