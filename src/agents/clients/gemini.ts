import { claude } from './claude.ts';
import type { Client } from './client.ts';

export const gemini: Client = {
  settings: { path: '.gemini/settings.json' },
  markers: ['.gemini', 'GEMINI.md'],
  instructions: { file: 'GEMINI.md', title: 'Gemini CLI', line: '@./AGENTS.md' },
  events: { gate: 'AfterAgent', dirty: 'BeforeAgent', protect: 'BeforeTool' },
  editTools: 'write_file|replace',
  projectDir: '${GEMINI_PROJECT_DIR}',
  timeout: (seconds) => ({ timeout: seconds * 1000 }),
  replies: { ...claude.replies, denyEdit: (reason) => ({ decision: 'deny', reason }) },
  wasBlockedPattern: claude.wasBlockedPattern,
};
