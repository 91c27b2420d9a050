import type { IoOptions } from '../model/io.ts';
import type { Selection } from '../plan/select.ts';
import type { ReviewerOptions } from '../project/run-paths.ts';
import type { ReportSettings } from '../report/publish.ts';
import { type Flag, JSON_FLAG } from './command.ts';

export const SELECTION_FLAGS: Record<keyof Selection, Flag> = {
  only: { type: 'list', value: 'checks', help: 'Just these: slots, checks, targets or <target>:<slot>' },
  skip: { type: 'list', value: 'checks', help: 'Leave these out' },
  include: { type: 'list', value: 'checks', help: 'Add these opt-in checks' },
  all: { type: 'boolean', help: 'Add every opt-in check' },
};

export const REVIEWER_FLAGS: Record<keyof ReviewerOptions, Flag> = {
  out: { type: 'string', value: 'dir', help: 'Write the results here, not in .check/ (CHECKRIDE_OUT)' },
  config: { type: 'string', value: 'file', help: "Use this config, not the repository's (CHECKRIDE_CONFIG)" },
  defaults: { type: 'string', value: 'file', help: 'Fill the empty slots from this config (CHECKRIDE_DEFAULTS)' },
  pins: { type: 'string', value: 'mise.toml', help: 'Take tool versions from this file (CHECKRIDE_PINS)' },
  discover: { type: 'boolean', help: 'Check the targets that init would propose' },
  staticOnly: { type: 'boolean', help: 'Start nothing that the checkout supplies' },
};

export const REPORT_FLAGS: Record<keyof ReportSettings, Flag> = {
  strict: { type: 'boolean', help: 'Exit 2 when no check ran' },
  json: { type: 'boolean', help: 'Print the summary on stdout' },
  digest: { type: 'boolean', help: 'On failure, write and print .check/digest.md' },
  sarif: { type: 'string', value: 'file', help: 'Write every finding to this file as SARIF 2.1.0' },
};

/** The options of a command that reads the last run's results. */
export interface LastRunOptions extends IoOptions {
  /** Where that run's results are, in place of `.check/`. */
  readonly out?: string;
  readonly json?: boolean;
}

export const LAST_RUN_FLAGS: Record<'out' | 'json', Flag> = {
  json: JSON_FLAG,
  out: { type: 'string', value: 'dir', help: 'Read the results from here, not from .check/ (CHECKRIDE_OUT)' },
};
