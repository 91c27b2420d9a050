import type { IoOptions } from '../model/io.ts';
import type { Selection } from '../plan/select.ts';
import type { Fix } from '../run/fix.ts';
import type { FixScopeOptions } from '../run/fix-scope.ts';
import type { Command } from './command.ts';
import { type CommandResult, invoke } from './invoke.ts';
import { SELECTION_FLAGS } from './run-flags.ts';

export interface FixOptions extends IoOptions, Selection, FixScopeOptions {
  readonly dryRun?: boolean;
}

export type FixResult = CommandResult<{ readonly fixes: readonly Fix[] }>;

function closingLine(fixes: readonly Fix[], { dryRun, files, changed, staged }: FixOptions): string {
  if (fixes.length === 0)
    return `No active check has a fix command${files?.length || changed || staged ? ' for those files' : ''}.`;
  if (dryRun) return '\nDry run: none of these was run.';
  return fixes.every(({ ok }) => ok)
    ? 'Run the check to see what is left.'
    : 'Some findings are left. Run the check to see which need an edit by hand.';
}

/** Runs each active check's fix command: exit 1 when one of them failed. */
export function runFix(options: FixOptions = {}): Promise<FixResult> {
  return invoke(options, async (io) => {
    const fixes = await (await import('../run/fix.ts')).fixAll(io, options, options.dryRun ?? false);
    io.stderr.write(`${closingLine(fixes, options)}\n`);
    return { exitCode: fixes.every(({ ok }) => ok) ? 0 : 1, fixes };
  });
}

export const command: Command<FixOptions> = {
  operands: '[files]',
  about: "Run each active check's fix command, such as oxlint --fix. With files or directories, it changes only those.",
  example: 'checkride fix --only lint,docs',
  flags: {
    ...SELECTION_FLAGS,
    changed: { type: 'boolean', help: 'Fix only the files that changed since the base' },
    base: { type: 'string', value: 'ref', help: 'What --changed compares with (CHECKRIDE_BASE)' },
    staged: { type: 'boolean', help: 'Fix only the staged files, and stage the fixes of those wholly staged' },
    dryRun: { type: 'boolean', help: 'Show the commands, and run none' },
  },
  words: (files) => ({ files }),
  run: runFix,
};
