import fs from 'node:fs';

import { errorCode } from '../../model/errors.ts';

/** `unknown` is a holder on another machine or in another container, where its process id means nothing to us. */
export type HolderState = 'alive' | 'dead' | 'unknown';

function attempt(read: () => string): string | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Tells a process from a later one with the same id. It is empty where there is no `/proc`. */
function startOf(pid: number): string {
  const fields = attempt(() => fs.readFileSync(`/proc/${pid}/stat`, 'utf8'))
    ?.replace(/^.*\) /s, '')
    .split(' ');
  return fields?.[0] === 'Z' ? 'ended' : (fields?.[19] ?? '');
}

/** Processes that have the same one see the same process ids. */
function ownNamespace(): string {
  const onLinux = (): string =>
    fs.readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim() + fs.readlinkSync('/proc/self/ns/pid');
  return attempt(onLinux) ?? process.getBuiltinModule('node:os').hostname();
}

let own: string | undefined;

/** Names this process in a file beside the lock that it holds. */
export function writeHolder(file: string): void {
  own ??= [process.pid, startOf(process.pid), ownNamespace(), ''].join('\n');
  fs.writeFileSync(file, own);
}

export function stateOfHolder(file: string): HolderState {
  const [pid, start, namespace, end] =
    (fs.existsSync(file) ? attempt(() => fs.readFileSync(file, 'utf8')) : '')?.split('\n') ?? [];
  if (end !== '' || namespace !== ownNamespace()) return 'unknown';
  try {
    process.kill(Number(pid), 0);
  } catch (error) {
    return errorCode(error) === 'ESRCH' ? 'dead' : 'unknown';
  }
  return startOf(Number(pid)) === start ? 'alive' : 'dead';
}
