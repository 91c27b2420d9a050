import fs from 'node:fs';
import path from 'node:path';

import { statOf, writeAtomic } from '../../lib/fs/files.ts';
import { OUT_DIR, STATE_DIR } from '../../model/names.ts';
import { findGitRoot, gitDirOf } from '../../project/root.ts';
import type { HarnessName } from '../names.ts';
import type { StopAnswer } from './answers.ts';
import type { HookCall } from './call.ts';

const VERSION = 1;
const KEPT_MS = 7 * 24 * 60 * 60 * 1000;

export type GateVerdict = 'green' | 'unchanged' | 'waiting' | 'red' | 'weakened' | 'could-not-run';

/** The project as a turn found it. */
export interface TurnStart {
  readonly digest: string;
  /** A git tree with the files that were not committed too. */
  readonly tree: string | undefined;
  readonly head: string | undefined;
  readonly time: number;
}

/** The gate's answer to one stop. */
export interface Stop extends StopAnswer {
  readonly verdict: GateVerdict;
  /** Of the tree that the gate left. */
  readonly digest: string;
  readonly time: number;
  /** The clients whose entries got this answer. An entry fires once for a stop. */
  readonly givenTo: readonly HarnessName[];
}

/** What the hooks remember of one conversation's current turn. Losing it only makes the gate stricter. */
export interface Turn {
  readonly start?: TurnStart | undefined;
  readonly blocks: number;
  /** How many of the latest blocks were on one tree. */
  readonly repeats: number;
  /** The weakenings that the agent has been asked about. */
  readonly asked: readonly string[];
  readonly last?: Stop | undefined;
}

export const NEW_TURN: Turn = { blocks: 0, repeats: 0, asked: [] };

/** In the git directory where there is one, so that clearing `.check/` or `git clean` does not lose it. */
export function turnFileOf({ root, input }: HookCall): string {
  const gitRoot = findGitRoot(root);
  const directory =
    gitRoot === undefined
      ? path.join(root, OUT_DIR, STATE_DIR, 'turns')
      : path.join(gitDirOf(gitRoot), 'checkride', path.relative(gitRoot, root));
  return path.join(directory, `turn-${(input.session ?? '').replaceAll(/[^\w-]/g, '_').slice(-128)}.json`);
}

export function readTurn(file: string): Turn {
  try {
    const { version, turn } = JSON.parse(fs.readFileSync(file, 'utf8'));
    return version === VERSION && Array.isArray(turn.asked) && turn.blocks >= 0 ? turn : NEW_TURN;
  } catch {
    return NEW_TURN;
  }
}

export function writeTurn(file: string, turn: Turn): void {
  writeAtomic(file, JSON.stringify({ version: VERSION, turn }));
}

/** Whether the gate let the turn end. An interrupted turn did not, so its edits are still to be checked. */
export function hasEnded({ last }: Turn): boolean {
  return last !== undefined && last.block === undefined && last.verdict !== 'waiting';
}

export function forgetOldTurns(file: string): void {
  const directory = path.dirname(file);
  for (const name of fs.readdirSync(directory).filter((entry) => /^turn-.*\.json$/.test(entry))) {
    const other = path.join(directory, name);
    if ((statOf(other)?.mtimeMs ?? Infinity) < Date.now() - KEPT_MS) fs.rmSync(other, { force: true });
  }
}
