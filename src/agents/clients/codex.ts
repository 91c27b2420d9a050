import { claude } from './claude.ts';
import type { Client } from './client.ts';

export const codex: Client = {
  settings: { path: '.codex/hooks.json' },
  markers: ['.codex'],
  events: claude.events,
  editTools: 'apply_patch',
  timeout: (timeout) => ({ timeout }),
  replies: claude.replies,
  wasBlockedPattern: claude.wasBlockedPattern,
  advice: () => 'Codex runs new or changed hooks only once you trust them: open /hooks in Codex.',
};
