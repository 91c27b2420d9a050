import type { Finding } from '../../model/finding.ts';
import type { Measurement } from '../adapter.ts';
import { withoutNumbers } from './parsing.ts';

/** A percentage with one decimal, rounded down so that 99.99 never shows as 100. */
export function roundedScore(value: unknown): number | undefined {
  return typeof value === 'number' ? Math.floor(value * 10) / 10 : undefined;
}

export function mutationScore(caught: number, missed: number): Measurement {
  const score = roundedScore((caught / (caught + missed)) * 100);
  return { score, summary: `${score}% of mutants caught (${missed} missed)` };
}

/** The numbers that the groups of `pattern` capture. A group in an alternative that did not match is left out. */
export function sizesIn(message: string, pattern: RegExp): number[] | undefined {
  return pattern.exec(message)?.slice(1).filter(Boolean).map(Number);
}

/** For a finding whose message gives a size. The groups of `pattern` capture the sizes, and not their limits. */
export function measured(message: string, pattern: RegExp): Pick<Finding, 'stableMessage' | 'sizes'> {
  return { stableMessage: withoutNumbers(message), sizes: sizesIn(message, pattern) };
}

/** The quoted parts that hold a digit, as a `detail`. Without their numbers, `'#step-1'` and `'#step-2'` would be one. */
export function quotedWithDigits(message: string): string | undefined {
  const quoted = message.match(/(?<!\w)(['"`]).*?\1/g)?.filter((part) => /\d/.test(part));
  return quoted?.length ? quoted.join(' ') : undefined;
}
