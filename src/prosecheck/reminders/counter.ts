import fs from 'node:fs';
import path from 'node:path';

import { statOf } from '../../lib/fs/files.ts';

const MARK_BYTES = 16;
const KEEP_MS = 7 * 24 * 60 * 60 * 1000;

export interface Counter {
  readonly conversation: string;
  readonly toolCalls: number;
  readonly lastCall: Date;
}

const directoryIn = (stateDir: string): string => path.join(stateDir, 'conversations');

/**
 * Counts one tool call and gives its number, which no call at the same moment shares. Each appends a mark of its own
 * and finds where it landed: appends are atomic, so there is no lock to wait for or to leave behind.
 */
export function countCall(stateDir: string, conversation: string): number {
  fs.mkdirSync(directoryIn(stateDir), { recursive: true });
  const name = `${conversation.replaceAll(/[^\w-]/g, '_').slice(-200)}.calls`;
  const file = fs.openSync(path.join(directoryIn(stateDir), name), 'a+');
  try {
    const mark = `${`${process.pid}-${Math.random().toString(36).slice(2)}`.padEnd(MARK_BYTES).slice(0, MARK_BYTES - 1)}\n`;
    const start = fs.fstatSync(file).size;
    fs.writeSync(file, mark);
    const tail = Buffer.alloc(fs.fstatSync(file).size - start);
    fs.readSync(file, tail, 0, tail.length, start);
    return Math.floor((start + tail.indexOf(mark)) / MARK_BYTES) + 1;
  } finally {
    fs.closeSync(file);
  }
}

/** The latest first. */
export function readCounters(stateDir: string): Counter[] {
  const directory = directoryIn(stateDir);
  const counters = (statOf(directory) ? fs.readdirSync(directory) : []).flatMap((name) => {
    const stats = statOf(path.join(directory, name));
    const conversation = path.parse(name).name;
    return stats ? [{ conversation, toolCalls: Math.floor(stats.size / MARK_BYTES), lastCall: stats.mtime }] : [];
  });
  return counters.toSorted((a, b) => b.lastCall.getTime() - a.lastCall.getTime());
}

export function dropOldCounters(stateDir: string): void {
  for (const { conversation, lastCall } of readCounters(stateDir)) {
    if (Date.now() - lastCall.getTime() < KEEP_MS) continue;
    fs.rmSync(path.join(directoryIn(stateDir), `${conversation}.calls`), { force: true });
  }
}
