import { truncate } from '../../lib/text.ts';
import type { Env, Output } from '../../model/io.ts';
import { styleFor } from './style.ts';

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const MAX_ROWS = 8;

/** Prints finished lines above a spinner for each running task. A pipe gets only the finished lines. */
export interface LiveLines {
  start(task: string): void;
  /** Ends a task, started or not, and prints `line` in its place. */
  finish(task: string, line: string): void;
  /** Clears what is still running. */
  close(): void;
}

export function formatDuration(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.round(milliseconds)}ms` : `${(milliseconds / 1000).toFixed(1)}s`;
}

export function liveLines(output: Output, env: Env): LiveLines {
  if (output.isTTY !== true || env['TERM'] === 'dumb') {
    const finish: LiveLines['finish'] = (_task, line) => {
      if (line) output.write(line);
    };
    return { start: () => {}, finish, close: () => {} };
  }
  const style = styleFor(output, env);
  const running = new Map<string, number>();
  let drawn = 0;
  let timer: NodeJS.Timeout | undefined;

  const redraw = (above: string = ''): void => {
    const now = Date.now();
    const frame = style.cyan(FRAMES[Math.floor(now / 80) % FRAMES.length]);
    // A row that wrapped could not be erased by counting rows.
    const width = Math.max(10, (output.columns || 80) - 12);
    const rows = [...running]
      .slice(0, MAX_ROWS)
      .map(
        ([task, since]) => `${frame} ${truncate(task, width)} ${style.dim(`${((now - since) / 1000).toFixed(1)}s`)}\n`,
      );
    output.write(`${drawn > 0 ? `\u001B[${drawn}F\u001B[J` : ''}${above}${rows.join('')}`);
    drawn = rows.length;
  };
  return {
    start(task) {
      running.set(task, Date.now());
      timer ??= setInterval(redraw, 80).unref();
      redraw();
    },
    finish(task, line) {
      running.delete(task);
      redraw(line);
    },
    close() {
      clearInterval(timer);
      running.clear();
      redraw();
    },
  };
}
