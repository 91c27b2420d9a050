import { spawnSync } from 'node:child_process';
import fs from 'node:fs';

import { cleanEnv, type Project } from '../../test/support/project.ts';

export interface Runner {
  /** Started one after the other. Each must exit 0. */
  commands: string[][];
  input?: () => string;
  /** Runs before each timing, and is not timed. */
  prepare?: () => unknown;
  /** Where it runs, if `prepare` decides that. */
  place?: () => Project;
}

export interface Race {
  name: string;
  ours: Runner | string[];
  theirs: Runner | string[];
  /** Where theirs runs, if not where ours does. */
  theirPlace?: Project;
  /** A third side. The ratio is against it only with `countsIfQuicker`. */
  otherPeer?: { name: string; place: Project; runner: Runner | string[]; countsIfQuicker?: boolean };
  /** The most that ours ÷ theirs may be. */
  required?: number;
  /** The goal for that ratio. */
  target?: number;
  rounds: number;
  /** An edit that both then see. */
  beforeRound?: (round: number) => unknown;
}

/** `BENCH_ROUNDS` trades accuracy for time. */
const roundsOf = (usual: number) => Number(process.env.BENCH_ROUNDS ?? usual);

const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export function timeOnce(usualPlace: Project, runner: Runner | string[]) {
  const { commands, input, prepare, place: placeOf }: Runner = Array.isArray(runner) ? { commands: [runner] } : runner;
  prepare?.();
  const place = placeOf?.() ?? usualPlace;
  const options = {
    cwd: place.dir,
    env: cleanEnv(place.env),
    input: input?.() ?? '',
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  } as const;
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

/** Times the sides in turn, changing who goes first, and prints the medians and their ratio. The first round only warms up. */
export function race(place: Project, { name, rounds, beforeRound, theirPlace = place, otherPeer, ...rest }: Race) {
  const sides = [
    { place, runner: rest.ours },
    { place: theirPlace, runner: rest.theirs },
    ...(otherPeer ? [otherPeer] : []),
  ].map((side) => ({ ...side, times: [] as number[] }));
  for (let round = 0; round <= roundsOf(rounds); round += 1) {
    beforeRound?.(round);
    const first = (round + 1) % sides.length;
    for (const side of [...sides.slice(first), ...sides.slice(0, first)]) {
      const time = timeOnce(side.place, side.runner);
      if (round > 0) side.times.push(time);
    }
  }
  const [ours, theirs, other] = sides.map(({ times }) => median(times));
  const ratio = ours / (otherPeer?.countsIfQuicker ? Math.min(theirs, other) : theirs);
  const shown = (time: number) => time.toFixed(Number(theirs < 100));
  const verdicts = Object.entries({ required: rest.required, goal: rest.target }).flatMap(([label, most]) =>
    most === undefined ? [] : [`${label} ${most}${ratio > most ? ', missed' : ''}`],
  );
  const peers = shown(theirs) + (otherPeer ? `; ${otherPeer.name}, ${shown(other)}` : '');
  printRow(name, shown(ours), peers, ratio.toFixed(2), verdicts.join('; '));
}
