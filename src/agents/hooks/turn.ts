import fs from 'node:fs';
import path from 'node:path';

import { statOf } from '../../lib/fs/files.ts';
import { StateFile } from '../../lib/fs/state-file.ts';
import { valueAt } from '../../lib/unknown.ts';
import type { EarlierTests } from '../../model/evidence.ts';
import { turnsDirectoryOf } from '../../project/journal.ts';
import type { StopAnswer } from '../clients/client.ts';
import type { HarnessName } from '../names.ts';
import type { HookCall } from './call.ts';

const VERSION = 1;
const MAX_AGE_MS = 7 * 24 * 60 * 60 * 1000;

export type GateVerdict = 'green' | 'unchanged' | 'waiting' | 'red' | 'weakened' | 'could-not-run';

/** The state of the project when a turn started. */
export interface TurnStart {
  readonly digest: string;
  /** The id of a git tree that includes the uncommitted files. */
  readonly tree: string | undefined;
  readonly head: string | undefined;
  readonly tests?: readonly EarlierTests[];
  readonly time: number;
}

/** The gate's answer to one stop. */
export interface Stop extends StopAnswer {
  readonly verdict: GateVerdict;
  /** The digest of the work tree when the gate had finished. */
  readonly digest: string;
  readonly time: number;
  /** The clients whose entries got this answer. An entry fires once for a stop. */
  readonly givenTo: readonly HarnessName[];
}

/** What the hooks remember of one conversation's current turn. Losing it only makes the gate stricter. */
export interface Turn {
  readonly start?: TurnStart | undefined;
  readonly blocks: number;
  /** How many blocks in a row were given with no file changed between them. */
  readonly repeats: number;
  /** The keys of the weakenings that the agent has already been asked about. */
  readonly asked: readonly string[];
  readonly last?: Stop | undefined;
}

export const NEW_TURN: Turn = { blocks: 0, repeats: 0, asked: [] };

export type TurnFile = StateFile<{ readonly turn: Turn }>;

function isTurn(value: unknown): boolean {
  return Array.isArray(valueAt(value, 'asked')) && Number(valueAt(value, 'blocks')) >= 0;
}

export function turnFileOf({ root, input }: HookCall): TurnFile {
  const safeId = (input.session ?? '').replaceAll(/[^\w-]/g, '_').slice(-128);
  return new StateFile({
    path: path.join(turnsDirectoryOf(root), `turn-${safeId}.json`),
    version: VERSION,
    isIntact: ({ turn }) => isTurn(turn),
  });
}

export function readTurn(file: TurnFile): Turn {
  return file.read()?.turn ?? NEW_TURN;
}

/** Whether the gate let the turn end. An interrupted turn did not, so its edits are still to be checked. */
export function hasEnded({ last }: Turn): boolean {
  return last !== undefined && last.block === undefined && last.verdict !== 'waiting';
}

export function forgetOldTurns(current: TurnFile): void {
  const directory = path.dirname(current.path);
  for (const name of fs.readdirSync(directory).filter((entry) => /^turn-.*\.json$/.test(entry))) {
    const other = path.join(directory, name);
    if ((statOf(other)?.mtimeMs ?? Infinity) < Date.now() - MAX_AGE_MS) fs.rmSync(other, { force: true });
  }
}
