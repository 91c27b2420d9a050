/** A steady clock. The global `performance` would do, but takes a millisecond to load. */
export function elapsedMs(): number {
  return process.uptime() * 1000;
}

/** Gives what `toISOString` does, which first takes a millisecond to load the local time zone. */
export function timestamp(date: Date = new Date()): string {
  const padded = (separator: string, ...values: number[]): string =>
    values.map((value) => String(value).padStart(2, '0')).join(separator);
  const day = padded('-', date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate());
  const time = padded(':', date.getUTCHours(), date.getUTCMinutes(), date.getUTCSeconds());
  return `${day}T${time}.${String(date.getUTCMilliseconds()).padStart(3, '0')}Z`;
}
