import type { HookOptions } from '../agents/hooks/call.ts';
import { HARNESS_NAMES } from '../agents/names.ts';
import type { Command } from './command.ts';

export const HOOK_FLAGS: Command<HookOptions>['flags'] = {
  harness: { type: 'string', value: 'client', choices: HARNESS_NAMES, help: 'Answer as a hook of this client' },
  project: { type: 'string', value: 'dir', help: 'The project whose hook script is calling' },
};
