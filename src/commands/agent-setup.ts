import { HARNESS_NAMES, type HarnessName, HOOK_NAMES, type HookName } from '../agents/names.ts';
import { UserError } from '../model/errors.ts';
import type { IoOptions } from '../model/io.ts';
import type { FileReport } from '../report/creation.ts';
import { type Command, DRY_RUN_FLAG, type Flag } from './command.ts';
import { type CommandResult, invoke } from './invoke.ts';

export interface AgentSetupOptions extends IoOptions {
  /** The clients to set up besides Claude Code. The default is those that the repository shows signs of. */
  readonly harness?: readonly HarnessName[];
  /** The hooks to add. The default is all of them. */
  readonly hook?: readonly HookName[];
  /** Writes the instructions only. */
  readonly noHook?: boolean;
  /** Replaces a stanza that was edited. */
  readonly force?: boolean;
  readonly dryRun?: boolean;
}

export type AgentSetupResult = CommandResult<{ readonly files: readonly FileReport[] }>;

/** Writes the `AGENTS.md` stanza and the agent hooks into a project that is already set up. */
export function runAgentSetup(options: AgentSetupOptions = {}): Promise<AgentSetupResult> {
  return invoke(options, async (io) => {
    if (options.noHook && options.hook) throw new UserError('--hook and --no-hook contradict each other. Pass one.');
    const { editAgentFiles } = await import('./agent-files.ts');
    const { addAgentFiles, refreshHooks } = await import('../agents/install/setup.ts');
    const { detectPackageManager } = await import('../toolchain/package-manager.ts');
    return editAgentFiles(options, io, async (draft) => {
      refreshHooks(draft);
      addAgentFiles(draft, {
        packageManager: await detectPackageManager(draft.root),
        harnesses: options.harness,
        hooks: options.noHook ? [] : options.hook,
        force: options.force,
      });
    });
  });
}

export const HARNESS_FLAG: Flag = {
  type: 'list',
  value: 'clients',
  choices: HARNESS_NAMES,
  help: 'The clients to set up besides Claude Code, in place of those detected',
};

/** `init` takes these too. */
export const AGENT_FLAGS: Record<'harness' | 'hook' | 'noHook' | 'force', Flag> = {
  harness: HARNESS_FLAG,
  hook: { type: 'list', value: 'hooks', choices: HOOK_NAMES, help: 'Write only these agent hooks' },
  noHook: { type: 'boolean', help: 'Write no agent hooks' },
  force: { type: 'boolean', help: 'Replace an AGENTS.md stanza that was edited' },
};

export const command: Command<AgentSetupOptions> = {
  about:
    'Write the definition of done into AGENTS.md, and the hooks that hold an agent to it. It keeps your own text and settings.',
  example: 'checkride agent-setup --harness codex,cursor',
  flags: {
    ...AGENT_FLAGS,
    dryRun: DRY_RUN_FLAG,
  },
  run: runAgentSetup,
};
