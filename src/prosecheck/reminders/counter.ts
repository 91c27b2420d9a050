import fs from 'node:fs';
import path from 'node:path';

import { statOf } from '../../lib/fs/files.ts';

const MARK_BYTES = 16;
const MAX_AGE_MS = 7 * 24 * 60 * 60 * 1000;

export interface Counter {
  readonly conversation: string;
  readonly toolCalls: number;
  readonly lastCall: Date;
}

const directoryIn = (stateDir: string): string => path.join(stateDir, 'conversations');

/**
 * Counts one tool call and returns its number, which is unique even among parallel calls. Each call appends a unique
 * mark of a fixed size and finds its offset. Appends are atomic, so no lock is needed.
 */
export function countCall(stateDir: string, conversation: string): number {
  fs.mkdirSync(directoryIn(stateDir), { recursive: true });
  const name = `${conversation.replaceAll(/[^\w-]/g, '_').slice(-200)}.calls`;
  const file = fs.openSync(path.join(directoryIn(stateDir), name), 'a+');
  try {
    const unique = `${process.pid}-${Math.random().toString(36).slice(2)}`;
    const mark = `${unique.padEnd(MARK_BYTES).slice(0, MARK_BYTES - 1)}\n`;
    const start = fs.fstatSync(file).size;
    fs.writeSync(file, mark);
    const tail = Buffer.alloc(fs.fstatSync(file).size - start);
    fs.readSync(file, tail, 0, tail.length, start);
    return Math.floor((start + tail.indexOf(mark)) / MARK_BYTES) + 1;
  } finally {
    fs.closeSync(file);
  }
}

/** Returns each conversation's counter, the most recently used first. */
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
    if (Date.now() - lastCall.getTime() < MAX_AGE_MS) continue;
    fs.rmSync(path.join(directoryIn(stateDir), `${conversation}.calls`), { force: true });
  }
}
