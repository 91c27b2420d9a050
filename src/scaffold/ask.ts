import { Readable, Writable } from 'node:stream';

import type { PromptObject } from 'prompts';

import { Interrupted, throwIfInterrupted } from '../model/errors.ts';
import { type Io, isCi } from '../model/io.ts';

/** Whether a person is there to answer. */
export function canAsk(io: Io): boolean {
  return io.stdin.isTTY === true && io.stderr.isTTY === true && !isCi(io.env);
}

export type Question = Omit<PromptObject, 'name'>;

/** Asks one question on stderr. Ctrl-C, Escape and a signal throw `Interrupted`. */
export async function askFor(question: Question, { stdin, stderr, signal }: Io): Promise<unknown> {
  const { default: prompts } = await import('prompts');
  throwIfInterrupted(signal);
  const write = (chunk: Buffer, _encoding: string, done: () => void): void => {
    stderr.write(String(chunk));
    done();
  };
  const stdout = Object.assign(new Writable({ write }), { columns: stderr.columns });
  const cancel = (): boolean => stdin.emit('keypress', '', { name: 'c', ctrl: true });
  signal?.addEventListener('abort', cancel);
  const { answer } = await prompts({
    ...question,
    name: 'answer',
    stdout,
    ...(stdin instanceof Readable && { stdin }),
  });
  signal?.removeEventListener('abort', cancel);
  if (answer === undefined) throw new Interrupted();
  return answer;
}

export async function ask(question: Question, io: Io): Promise<string> {
  return String(await askFor(question, io));
}
