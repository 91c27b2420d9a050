import type { Finding } from '../../model/finding.ts';

export interface Hunk {
  readonly file: string;
  /** The line of the file that the hunk starts at. */
  readonly start: number;
  /** Each begins with a space, `-` or `+`. */
  readonly lines: readonly string[];
}

/** A finding at the first line of each run that a formatter would change. */
export function findingsInHunks(hunks: readonly Hunk[], rule: string): Finding[] {
  const found = new Map<string, Finding>();
  for (const { file, start, lines } of hunks) {
    let line = start;
    let isInChange = false;
    for (const text of lines) {
      const isChange = /^[-+]/.test(text);
      if (isChange && !isInChange)
        found.set(`${file}:${line}`, { file, line, rule, message: 'Not formatted. Run "checkride fix".', gates: true });
      isInChange = isChange;
      if (/^[- ]/.test(text)) line += 1;
    }
  }
  return [...found.values()];
}
