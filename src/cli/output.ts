import fs from 'node:fs';

import { errorCode } from '../model/errors.ts';
import type { Output } from '../model/io.ts';

/**
 * Stdout or stderr. Node's own stream takes milliseconds to set up, so only a terminal, or a pipe that is full, gets one.
 * A reader that went away, as in `checkride | head`, does not change the verdict.
 */
export function standardOutput(descriptor: 1 | 2): Output {
  let stream: NodeJS.WriteStream | undefined;
  const open = (): NodeJS.WriteStream =>
    (stream ??= (descriptor === 1 ? process.stdout : process.stderr).on('error', () => {}));
  const terminal = (): NodeJS.WriteStream | undefined =>
    fs.fstatSync(descriptor).isCharacterDevice() ? open() : undefined;
  return {
    write(text) {
      let rest = Buffer.from(text);
      try {
        if (!stream) while (rest.length > 0) rest = rest.subarray(fs.writeSync(descriptor, rest));
      } catch (error) {
        if (errorCode(error) !== 'EAGAIN') return;
      }
      if (rest.length > 0) open().write(rest);
    },
    get isTTY() {
      return terminal()?.isTTY ?? false;
    },
    get columns() {
      return terminal()?.columns ?? 80;
    },
  };
}
