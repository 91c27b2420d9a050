import type { Program } from '../commands/command.ts';
import { start } from './start.ts';

export const PROSECHECK: Program = {
  name: 'prosecheck',
  commands: {
    lint: { summary: 'Judge the rules that your changes touch', load: () => import('../commands/prosecheck/lint.ts') },
    init: {
      summary: 'Write the config, starter rules and workflows',
      load: () => import('../commands/prosecheck/init.ts'),
    },
    'list-rules': { summary: 'List every rule', load: () => import('../commands/prosecheck/list-rules.ts') },
    'config list': {
      summary: 'Show every setting and its value',
      load: () => import('../commands/prosecheck/config-list.ts'),
    },
    'config set': { summary: 'Change one setting', load: () => import('../commands/prosecheck/config-set.ts') },
    'install-hooks': {
      summary: 'Have Claude Code deliver reminders',
      load: () => import('../commands/prosecheck/install-hooks.ts'),
    },
    status: {
      summary: 'Show the reminders and their counters',
      load: () => import('../commands/prosecheck/status.ts'),
    },
    completions: {
      summary: 'Print a completion script for bash, zsh or fish',
      load: async () => ({ command: (await import('./completions/command.ts')).completionsCommand(PROSECHECK) }),
    },
    hook: { load: () => import('../commands/prosecheck/hook.ts') },
  },
};

export function startProsecheck(): Promise<void> {
  return start(PROSECHECK);
}
