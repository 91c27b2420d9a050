import type { Selection } from '../plan/select.ts';
import type { ReviewerOptions } from '../plan/site.ts';
import type { Flag } from './command.ts';

export const SELECTION_FLAGS: Record<keyof Selection, Flag> = {
  only: { type: 'list', value: 'checks', help: 'Just these: slots, custom checks, targets or <target>:<slot>' },
  skip: { type: 'list', value: 'checks', help: 'Leave these out' },
  include: { type: 'list', value: 'checks', help: 'Add these opt-in checks' },
  all: { type: 'boolean', help: 'Add every opt-in check' },
};

export const REVIEWER_FLAGS: Record<keyof ReviewerOptions, Flag> = {
  out: { type: 'string', value: 'dir', help: 'Write the results here, not in .check/ (CHECKRIDE_OUT)' },
  config: { type: 'string', value: 'file', help: "Use this config, not the repository's (CHECKRIDE_CONFIG)" },
  defaults: { type: 'string', value: 'file', help: 'Fill the empty slots from this config (CHECKRIDE_DEFAULTS)' },
  pins: { type: 'string', value: 'mise.toml', help: 'Take tool versions from this file (CHECKRIDE_PINS)' },
  staticOnly: { type: 'boolean', help: 'Start nothing that the checkout supplies' },
};
