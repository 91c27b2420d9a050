import { adviceForClients } from '../agents/install/entries.ts';
import { HARNESS_NAMES, HOOK_NAMES } from '../agents/names.ts';
import { suggestion } from '../lib/suggest.ts';
import { UserError } from '../model/errors.ts';
import type { Io } from '../model/io.ts';
import { Draft } from '../project/draft.ts';
import { findRoot } from '../project/root.ts';
import type { FileReport } from '../report/creation.ts';
import { applyCreation } from './apply.ts';

interface AgentFileOptions {
  readonly harness?: readonly string[] | undefined;
  readonly hook?: readonly string[] | undefined;
  readonly dryRun?: boolean | undefined;
}

export function assertKnown(kind: string, given: readonly string[] | undefined, known: readonly string[]): void {
  const unknown = given?.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new UserError(`Unknown ${kind} "${unknown}".${suggestion(unknown, known)} Choose from ${known.join(', ')}.`);
}

/** Applies an edit for `agent-setup` or `hooks`, writes the files, and says what each client still needs. */
export async function editAgentFiles(
  choices: AgentFileOptions,
  io: Io,
  edit: (draft: Draft) => Promise<void> | void,
): Promise<{ exitCode: number; files: FileReport[] }> {
  assertKnown('hook', choices.hook, HOOK_NAMES);
  assertKnown('client', choices.harness, HARNESS_NAMES);
  const draft = new Draft(findRoot(io.cwd));
  await edit(draft);
  const files = applyCreation(draft.toCreation(), choices.dryRun, io);
  io.stderr.write(adviceForClients(draft.root, files));
  return { exitCode: 0, files };
}
