import type { Finding } from '../../model/finding.ts';
import { withoutNumbers } from '../shared/parsing.ts';
import type { ReportedFinding } from './report.ts';

/** A mention of another place in the file, which moves with edits above it. */
const POSITION = /\b(?:line|col(?:umn)?)[ :]?\d+|(?<=\.\w{1,10}):\d+(?::\d+)?/gi;
const ABOUT_SIZE = /\btoo (?:many|long|large|big|complex|deep)|\bcomplexity\b|\bexceeds?\b/i;
const NUMBER = /(?<![\w.'"`])\d+(?:\.\d+)?(?![\w'"`])/g;

export function mayQuoteSecret(message: string): boolean {
  return /secret|passw|passphrase|credential|token|key\b/i.test(message);
}

/** The fields by which the baseline knows a finding of an unknown tool. Any of its messages may quote a secret. */
export function identityOf({
  message,
  size,
}: ReportedFinding): Pick<Finding, 'stableMessage' | 'sizes' | 'isSensitive'> {
  const measure = Number.parseFloat(size ?? '');
  if (measure >= 0) return { isSensitive: true, stableMessage: withoutNumbers(message), sizes: [measure] };
  if (!/\d/.test(message)) return { isSensitive: true };
  const unplaced = message.replaceAll(POSITION, withoutNumbers);
  const sizes = ABOUT_SIZE.test(message) && !mayQuoteSecret(message) ? unplaced.match(NUMBER)?.map(Number) : undefined;
  return { isSensitive: true, stableMessage: sizes ? unplaced.replaceAll(NUMBER, 'N') : unplaced, sizes };
}
