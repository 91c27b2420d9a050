import fs from 'node:fs';

import { errorCode } from '../model/errors.ts';
import type { Output } from '../model/io.ts';

/**
 * Writes straight to stdout or stderr. Node's own stream takes milliseconds to set up, so it is opened only for a
 * terminal or a full pipe. Write errors are ignored, so that `checkride | head` does not change the exit code.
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
