import type { Client } from './client.ts';

export const claude: Client = {
  settings: { path: '.claude/settings.json' },
  markers: [],
  instructions: { file: 'CLAUDE.md', title: 'Claude Code', line: '@AGENTS.md' },
  events: { gate: 'Stop', dirty: 'UserPromptSubmit', protect: 'PreToolUse' },
  editTools: 'Edit|MultiEdit|Write|NotebookEdit',
  projectDir: '${CLAUDE_PROJECT_DIR:-.}',
  timeout: (timeout) => ({ timeout }),
  gateKeys: { statusMessage: 'checkride gate' },
};
