import type { Finding } from '../../model/finding.ts';
import { withoutNumbers } from '../shared/parsing.ts';
import type { ReportedFinding } from './report.ts';

/** A mention of another place in the file, which moves with edits above it. */
const POSITION = /\b(?:line|col(?:umn)?)[ :]?\d+|(?<=\.\w{1,10}):\d+(?::\d+)?/gi;
const ABOUT_SIZE = /\btoo (?:many|long|large|big|complex|deep)|\bcomplexity\b|\bexceeds?\b|\bline.length\b/i;
const NUMBER = /(?<![\w.'"`])\d+(?:,\d{3})*(?:\.\d+)?(?![\w'"`])/g;

const numberIn = (text: string): number => Number.parseFloat(text.replaceAll(',', ''));

export function mayQuoteSecret(message: string): boolean {
  return /secret|passw|passphrase|credential|token|key\b/i.test(message);
}

/** The fields by which the baseline knows a finding of an unknown tool. Any of its messages may quote a secret. */
export function identityOf({
  message,
  size,
}: ReportedFinding): Pick<Finding, 'stableMessage' | 'sizes' | 'isSensitive'> {
  // gcc's quotes depend on the locale.
  const text = message.replaceAll(/[‘’]/g, "'");
  const measure = numberIn(size ?? '');
  if (measure >= 0)
    return { isSensitive: true, stableMessage: withoutNumbers(text.replaceAll(NUMBER, '0')), sizes: [measure] };
  const sizes = ABOUT_SIZE.test(text) && !mayQuoteSecret(text) ? text.match(NUMBER)?.map(numberIn) : undefined;
  const stableMessage = sizes ? text.replaceAll(NUMBER, 'N') : text.replaceAll(POSITION, withoutNumbers);
  return { isSensitive: true, stableMessage, sizes };
}
