/** A steady clock. The global `performance` would do, but takes a millisecond to load. */
export function elapsedMs(): number {
  return process.uptime() * 1000;
}
