import { HARNESS_NAMES, type HarnessName, HOOK_NAMES, type HookName } from '../agents/names.ts';
import type { Io, IoOptions } from '../model/io.ts';
import { findRoot } from '../project/root.ts';
import type { FileReport } from '../report/creation.ts';
import { HARNESS_FLAG } from './agent-setup.ts';
import { type Command, DRY_RUN_FLAG } from './command.ts';
import { type CommandResult, invoke } from './invoke.ts';

const COMMIT_HOOK = 'pre-commit';

export interface HooksOptions extends IoOptions {
  /** The default is the three hooks for agents. */
  readonly hook?: readonly (HookName | typeof COMMIT_HOOK)[];
  /** Adding defaults to the detected clients and always covers Claude Code. Removing defaults to every client. */
  readonly harness?: readonly HarnessName[];
  readonly dryRun?: boolean;
}

export type HooksResult = CommandResult<{ readonly files: readonly FileReport[] }>;

async function changeCommitHook(change: 'add' | 'remove', dryRun: boolean | undefined, io: Io): Promise<FileReport[]> {
  const [{ planCommitHook }, { applyCreation }] = await Promise.all([
    import('../scaffold/commit-hook/install.ts'),
    import('./apply.ts'),
  ]);
  const { creation, advice } = await planCommitHook(change, findRoot(io.cwd), io);
  const files = applyCreation(creation, dryRun, io);
  io.stderr.write(advice);
  return files;
}

function changeHooks(options: HooksOptions, change: 'add' | 'remove'): Promise<HooksResult> {
  return invoke(options, async (io) => {
    const { assertKnown, editAgentFiles } = await import('./agent-files.ts');
    const { addHooks, chooseClients, removeHooks } = await import('../agents/install/setup.ts');
    assertKnown('hook', options.hook, [...HOOK_NAMES, COMMIT_HOOK]);
    assertKnown('client', options.harness, HARNESS_NAMES);
    const hook = (options.hook ?? HOOK_NAMES).filter((name) => name !== COMMIT_HOOK);
    const isForCommits = options.hook?.includes(COMMIT_HOOK);
    const ofGit = isForCommits ? await changeCommitHook(change, options.dryRun, io) : [];
    if (isForCommits && hook.length === 0) return { exitCode: 0, files: ofGit };
    const { files } = await editAgentFiles({ ...options, hook }, io, (draft) =>
      change === 'add'
        ? addHooks(draft, hook, chooseClients(draft, options.harness))
        : removeHooks(draft, hook, options.harness ?? HARNESS_NAMES),
    );
    return { exitCode: 0, files: [...ofGit, ...files] };
  });
}

/** Adds hooks to each client's settings or to git's, and keeps the rest of those files. */
export function runHooksAdd(options: HooksOptions = {}): Promise<HooksResult> {
  return changeHooks(options, 'add');
}

/** Removes hooks, which restores the files that held them. */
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
  operands: '[gate,dirty,protect,pre-commit]',
  about:
    'Add hooks, by default the three for agents. gate keeps an agent working while the check is red, dirty spares a turn that changed nothing, and protect denies edits to the baseline, .check/ and .checkride/. pre-commit has git check what is staged.',
  example: 'checkride hooks add gate,dirty --harness codex',
  flags: { harness: HARNESS_FLAG, dryRun: DRY_RUN_FLAG },
  words,
  run: runHooksAdd,
};

export const hooksRemoveCommand: Command<HooksOptions> = {
  ...hooksAddCommand,
  about: 'Remove hooks, by default the three for agents, and leave your own settings as they were.',
  example: 'checkride hooks remove protect',
  flags: { harness: { ...HARNESS_FLAG, help: 'Remove them from these clients only' }, dryRun: DRY_RUN_FLAG },
  run: runHooksRemove,
};
