import fs from 'node:fs';
import { PassThrough } from 'node:stream';

import { globbySync } from 'globby';

import { cleanEnv, type Project } from './project.ts';

/** Every file's bytes, less git's own. */
export function snapshot({ dir }: Project): Record<string, string> {
  const files = globbySync('**', { cwd: dir, dot: true, ignore: ['**/.git'] }).toSorted();
  return Object.fromEntries(files.map((file) => [file, fs.readFileSync(`${dir}/${file}`, 'latin1')]));
}

export const [DOWN, ENTER, CTRL_C] = ['\u001B[B', '\r', '\u0003'];

/** Options for a command on a terminal, where a person types `keys` for each question in turn. */
export function terminal({ dir }: Project, answers: Record<string, string[]>) {
  const stdin = Object.assign(new PassThrough(), { isTTY: true, setRawMode: () => {} });
  const waiting = Object.entries(answers);
  const screen = { text: '' };
  const write = (text: string) => {
    screen.text += text;
    if (!waiting[0] || !text.includes(waiting[0][0])) return;
    const [, keys = []] = waiting.shift() ?? [];
    for (const key of keys) setImmediate(() => stdin.write(key));
  };
  return { screen, io: { cwd: dir, env: cleanEnv(), stdin, stderr: { write, isTTY: true, columns: 80 } } };
}
