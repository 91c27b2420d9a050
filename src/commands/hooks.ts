import { HARNESS_NAMES, type HarnessName, HOOK_NAMES, type HookName } from '../agents/names.ts';
import type { IoOptions } from '../model/io.ts';
import type { FileReport } from '../report/creation.ts';
import { HARNESS_FLAG } from './agent-setup.ts';
import { type Command, DRY_RUN_FLAG } from './command.ts';
import { type CommandResult, invoke } from './invoke.ts';

export interface HooksOptions extends IoOptions {
  /** The default is all of them. */
  readonly hook?: readonly HookName[];
  /** Adding defaults to the detected clients and always covers Claude Code. Removing defaults to every client. */
  readonly harness?: readonly HarnessName[];
  readonly dryRun?: boolean;
}

export type HooksResult = CommandResult<{ readonly files: readonly FileReport[] }>;

function changeHooks(options: HooksOptions, change: 'add' | 'remove'): Promise<HooksResult> {
  return invoke(options, async (io) => {
    const { editAgentFiles } = await import('./agent-files.ts');
    const { addHooks, chooseClients, removeHooks } = await import('../agents/install/setup.ts');
    const hooks = options.hook ?? HOOK_NAMES;
    return editAgentFiles(options, io, (draft) =>
      change === 'add'
        ? addHooks(draft, hooks, chooseClients(draft, options.harness))
        : removeHooks(draft, hooks, options.harness ?? HARNESS_NAMES),
    );
  });
}

/** Adds agent hooks to each client's settings, and keeps the rest of those files. */
export function runHooksAdd(options: HooksOptions = {}): Promise<HooksResult> {
  return changeHooks(options, 'add');
}

/** Removes agent hooks, which restores each client's settings. */
export function runHooksRemove(options: HooksOptions = {}): Promise<HooksResult> {
  return changeHooks(options, 'remove');
}

/** The names are not checked here, because the command checks them as it runs, for callers of the library too. */
function words(lists: readonly string[]): HooksOptions {
  if (lists.length === 0) return {};
  const hook = lists.flatMap((list) => list.split(',')).map((name) => name.trim());
  // `Object` drops the type, so that the unchecked names pass as hook names.
  return Object({ hook });
}

export const hooksAddCommand: Command<HooksOptions> = {
  operands: '[gate,dirty,protect]',
  about:
    'Add agent hooks, by default all three. gate keeps an agent working while the check is red, dirty spares a turn that changed nothing, and protect denies edits to the baseline, .check/ and .checkride/.',
  example: 'checkride hooks add gate,dirty --harness codex',
  flags: { harness: HARNESS_FLAG, dryRun: DRY_RUN_FLAG },
  words,
  run: runHooksAdd,
};

export const hooksRemoveCommand: Command<HooksOptions> = {
  ...hooksAddCommand,
  about: 'Remove agent hooks, by default all three, and leave your own settings as they were.',
  example: 'checkride hooks remove protect',
  flags: { harness: { ...HARNESS_FLAG, help: 'Remove them from these clients only' }, dryRun: DRY_RUN_FLAG },
  run: runHooksRemove,
};
