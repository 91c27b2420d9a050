import { spawnSync } from 'node:child_process';
import fs from 'node:fs';

import { cleanEnv, type Project } from '../../test/support/project.ts';

export interface Runner {
  /** Started one after the other. Each must exit 0. */
  commands: string[][];
  input?: () => string;
  /** Runs before each timing, and is not timed. */
  prepare?: () => unknown;
}

export interface Race {
  name: string;
  ours: Runner | string[];
  theirs: Runner | string[];
  /** Where theirs runs, if not where ours does. */
  theirPlace?: Project;
  /** The most that ours ÷ theirs should be. */
  target?: number;
  rounds: number;
  /** An edit that both then see. */
  beforeRound?: (round: number) => unknown;
}

/** `BENCH_ROUNDS` trades accuracy for time. */
const roundsOf = (usual: number) => Number(process.env.BENCH_ROUNDS ?? usual);

const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export function timeOnce(place: Project, runner: Runner | string[]) {
  const { commands, input, prepare }: Runner = Array.isArray(runner) ? { commands: [runner] } : runner;
  const options = {
    cwd: place.dir,
    env: cleanEnv(place.env),
    input: input?.() ?? '',
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  } as const;
  prepare?.();
  const started = performance.now();
  for (const [program, ...args] of commands) {
    const { status, stdout, stderr } = spawnSync(program, args, options);
    if (status !== 0) throw new Error(`${[program, ...args].join(' ')} exited with ${status}:\n${stdout}${stderr}`);
  }
  return performance.now() - started;
}

export function printRow(...cells: (string | number)[]) {
  fs.writeSync(1, `| ${cells.join(' | ')} |\n`);
}

/** The median of several runs, after one that warms up. */
export function medianTime(place: Project, runner: Runner | string[], rounds: number) {
  return Math.round(median(Array.from({ length: roundsOf(rounds) + 1 }, () => timeOnce(place, runner)).slice(1)));
}

/** Times both in turn, swapping who goes first, and prints the medians and their ratio. The first round only warms up. */
export function race(place: Project, { name, target, rounds, beforeRound, theirPlace = place, ...runners }: Race) {
  const times = { ours: [] as number[], theirs: [] as number[] };
  for (let round = 0; round <= roundsOf(rounds); round += 1) {
    beforeRound?.(round);
    for (const side of round % 2 ? (['ours', 'theirs'] as const) : (['theirs', 'ours'] as const)) {
      const time = timeOnce(side === 'ours' ? place : theirPlace, runners[side]);
      if (round > 0) times[side].push(time);
    }
  }
  const [ours, theirs] = [median(times.ours), median(times.theirs)];
  const digits = Number(theirs < 100);
  const verdict = target === undefined ? '' : `${target}${ours / theirs > target ? ', missed' : ''}`;
  printRow(name, ours.toFixed(digits), theirs.toFixed(digits), (ours / theirs).toFixed(2), verdict);
}
