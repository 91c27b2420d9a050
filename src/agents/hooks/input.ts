import fs from 'node:fs';

import { isRecord, parsedJson, stringAt, stringsIn } from '../../lib/unknown.ts';
import { errorCode } from '../../model/errors.ts';
import type { Io } from '../../model/io.ts';

/** A hook's payload, under the same field names for every client. Any field may be absent. */
export interface HookInput {
  /** The whole payload; empty when there was none, or it was not JSON. */
  readonly raw: Readonly<Record<string, unknown>>;
  readonly event: string | undefined;
  readonly session: string | undefined;
  /** Where the agent works, which in a worktree is not where the client started. */
  readonly cwd: string | undefined;
  readonly transcript: string | undefined;
  readonly prompt: string | undefined;
  readonly tool: string | undefined;
  readonly toolInput: unknown;
  /** Whether a hook has already blocked this turn's end, if the client tells. */
  readonly wasBlocked: boolean | undefined;
}

function parseHookInput(text: string): HookInput {
  const payload = parsedJson(text);
  const raw = isRecord(payload) ? payload : {};
  const first = (...keys: string[]): string | undefined => keys.map((key) => stringAt(raw, key)).find(Boolean);
  const toolInput = raw['tool_input'] ?? raw['toolArgs'];
  const blocked = raw['stop_hook_active'] ?? raw['loop_count'];
  return {
    raw,
    event: first('hook_event_name'),
    session: first('conversation_id', 'session_id', 'sessionId'),
    cwd: first('cwd') ?? stringsIn(raw['workspace_roots'])[0],
    transcript: first('transcript_path', 'transcriptPath'),
    prompt: first('prompt'),
    tool: first('tool_name', 'toolName'),
    toolInput: typeof toolInput === 'string' ? (parsedJson(toolInput) ?? toolInput) : toolInput,
    wasBlocked: blocked === undefined ? undefined : Boolean(blocked),
  };
}

/**
 * Reads descriptor 0 directly, because building `process.stdin` is slow. Returns `false` when the input is not ready
 * yet, and the rest must be read from the stream.
 */
function readDescriptor(chunks: Uint8Array[]): boolean {
  try {
    for (;;) {
      const chunk = Buffer.allocUnsafe(65_536);
      const length = fs.readSync(0, chunk);
      if (length === 0) return true;
      chunks.push(chunk.subarray(0, length));
    }
  } catch (error) {
    return errorCode(error) !== 'EAGAIN';
  }
}

/** Reads a hook's payload from `stdin`, or without one from the process's own. It never throws on bad input. */
export async function readHookInput(stdin: Io['stdin'] | undefined): Promise<HookInput> {
  const chunks: Uint8Array[] = [];
  const isRead = stdin === undefined && (fs.fstatSync(0).isCharacterDevice() || readDescriptor(chunks));
  if (!isRead && !stdin?.isTTY) {
    for await (const chunk of stdin ?? process.stdin) chunks.push(Buffer.from(chunk));
  }
  return parseHookInput(Buffer.concat(chunks).toString());
}
