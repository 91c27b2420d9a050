import path from 'node:path';

import { realPath } from '../../lib/fs/files.ts';
import type { Io, IoOptions } from '../../model/io.ts';
import { CLIENTS } from '../clients/all.ts';
import type { Client } from '../clients/client.ts';
import { DEFAULT_CLIENT, type HarnessName } from '../names.ts';
import { type HookInput, readHookInput } from './input.ts';
import { projectFor } from './project.ts';

export interface HookOptions extends IoOptions {
  /** The client whose settings fired the hook. The default is Claude Code. */
  readonly harness?: HarnessName;
  /** The project whose hook script is calling. */
  readonly project?: string;
}

/** One firing of a hook. */
export interface HookCall {
  readonly input: HookInput;
  /** The client whose settings file holds the entry that fired. */
  readonly firedBy: HarnessName;
  /** The client that reads the reply. It can differ from `firedBy`, since Cursor also runs Claude Code's entries. */
  readonly client: Client;
  /** The agent's working directory. */
  readonly cwd: string;
  readonly root: string;
}

export async function readHookCall(options: HookOptions, io: Io): Promise<HookCall> {
  const input = await readHookInput(options.stdin);
  const firedBy = options.harness ?? DEFAULT_CLIENT;
  const client = Object.values(CLIENTS).find((candidate) => candidate.isSenderOf?.(input.raw)) ?? CLIENTS[firedBy];
  const cwd = path.resolve(io.cwd, input.cwd ?? '.');
  const scriptProject = options.project === undefined ? undefined : realPath(path.resolve(io.cwd, options.project));
  return { input, firedBy, client, cwd, root: projectFor(cwd, scriptProject) };
}
