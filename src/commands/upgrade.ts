import { jsonText } from '../lib/text.ts';
import type { IoOptions } from '../model/io.ts';
import type { UpgradeReport, UpgradeSettings } from '../scaffold/upgrade/upgrade.ts';
import { type Command, DRY_RUN_FLAG, JSON_FLAG } from './command.ts';
import { type CommandResult, invoke } from './invoke.ts';

export interface UpgradeOptions extends IoOptions, UpgradeSettings {
  readonly json?: boolean;
}

export type UpgradeResult = CommandResult<UpgradeReport>;

/** Brings a project to the running build and to its template's latest: exit 1 when a conflict is left to resolve. */
export function runUpgrade(options: UpgradeOptions = {}): Promise<UpgradeResult> {
  return invoke(options, async (io) => {
    const { exitCode, ...report } = await (await import('../scaffold/upgrade/upgrade.ts')).upgrade(options, io);
    if (options.json) io.stdout.write(jsonText(report));
    return { exitCode, ...report };
  });
}

export const command: Command<UpgradeOptions> = {
  about:
    "Bring the project's runtime, pins, configs, rules, hooks and template up to date, and keep your edits.\nRun it from the newer build. Exit 1: it left a conflict to resolve.",
  example: "checkride upgrade --dry-run\ncheckride upgrade --template '#v2.0.0'",
  flags: {
    template: {
      type: 'string',
      value: 'source',
      help: 'Move to this template: a directory or git URL[#ref], or just #ref',
    },
    set: { type: 'repeated', value: 'key=value', help: "Answer one of the template's questions, or change an answer" },
    yes: { type: 'boolean', help: 'Ask nothing, and take the defaults' },
    force: { type: 'boolean', help: 'Upgrade a tree that has uncommitted changes' },
    dryRun: DRY_RUN_FLAG,
    json: JSON_FLAG,
  },
  run: runUpgrade,
};
