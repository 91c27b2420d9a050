import { claude } from './claude.ts';
import type { Client } from './client.ts';

export const copilot: Client = {
  settings: { path: '.github/hooks/checkride.json', isFlat: true, commandKey: 'bash', skeleton: { version: 1 } },
  markers: ['.github/copilot-instructions.md', '.github/instructions', '.github/hooks'],
  events: { gate: 'agentStop', dirty: 'userPromptSubmitted', protect: 'preToolUse' },
  editTools: 'create|edit|apply_patch|str_replace_editor',
  timeout: (timeoutSec) => ({ timeoutSec }),
  // It ends the turn at the eighth.
  maxBlocks: 7,
  replies: {
    ...claude.replies,
    denyEdit: (reason) => ({ permissionDecision: 'deny', permissionDecisionReason: reason }),
  },
  wasBlockedPattern: claude.wasBlockedPattern,
  advice: (projectPath) =>
    projectPath &&
    `Copilot CLI reads hooks only at the git root. Copy .github/hooks/checkride.json there, and add "cwd": ${JSON.stringify(projectPath)} to each entry.`,
};
