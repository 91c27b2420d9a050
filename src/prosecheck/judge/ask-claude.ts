import { tmpdir } from 'node:os';

import type { GitContext } from '../../lib/git/git.ts';
import { runProcess } from '../../lib/process/process.ts';
import { type Attach, withAttachments } from './attach.ts';
import { type Reply, replyFrom } from './reply.ts';

const CONFINING_FLAGS = [
  ['--safe-mode', '--strict-mcp-config', '--permission-mode', 'dontAsk', '--no-session-persistence'],
  // Even in safe mode, a repository's own settings could name a command to run for the API key.
  ['--setting-sources', 'user'],
].flat();

const CONFINING_ENV = {
  // Otherwise "@path" anywhere in the prompt, as in a diff, attaches that file.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
  // Otherwise the lead can answer while its subagents are still at work.
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
  CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS: '1',
  CLAUDE_CODE_MAX_SUBAGENT_SPAWN_DEPTH: '1',
};

/** An isolated subagent gets a new git worktree, which writes to the repository, or a machine in the cloud. */
const ISOLATED_SUBAGENTS = 'Agent(isolation:*)';

export interface ClaudeRequest {
  readonly model: string;
  /** Without this, subagents have the lead's model. */
  readonly subagentModel?: string | undefined;
  readonly system: string;
  readonly prompt: (attach: Attach) => string | Promise<string>;
  readonly schema: object;
  readonly tools: readonly string[];
  /** Absolute globs of what the agent may not read. */
  readonly hidden: readonly string[];
  readonly maxTurns: number;
  /** 0 is no limit. */
  readonly timeoutSeconds: number;
}

function settingsFor({ hidden }: ClaudeRequest): string {
  const deny = [ISOLATED_SUBAGENTS, ...hidden.map((glob) => `Read(/${glob})`)];
  return JSON.stringify({ permissions: { blockReadsOutsideWorkingDirectories: true, deny } });
}

/** Calls the user's Claude Code once, confined so that it can read the project at `cwd` and do nothing else. */
export function askClaude({ cwd, env, signal }: GitContext, request: ClaudeRequest): Promise<Reply> {
  return withAttachments(tmpdir(), async (attach, directory) => {
    const command = [
      ['claude', '--print', '--output-format', 'stream-json', '--verbose', ...CONFINING_FLAGS],
      ['--tools', request.tools.join(','), '--add-dir', directory, '--model', request.model],
      ['--settings', attach('settings.json', settingsFor(request)), '--max-turns', String(request.maxTurns)],
      ['--system-prompt', request.system, '--json-schema', JSON.stringify(request.schema)],
    ].flat();
    const { CLAUDECODE: _, ...inherited } = env;
    const subagentEnv = request.subagentModel ? { CLAUDE_CODE_SUBAGENT_MODEL: request.subagentModel } : {};
    const result = await runProcess(command, {
      cwd,
      // The client's own ten retries would take minutes to report a wrong key.
      env: { CLAUDE_CODE_MAX_RETRIES: '4', ...inherited, ...subagentEnv, ...CONFINING_ENV },
      signal,
      timeoutMs: request.timeoutSeconds * 1000,
      input: await request.prompt(attach),
    });
    return replyFrom(result, cwd);
  });
}
