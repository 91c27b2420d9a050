import type { Finding } from '../../../model/finding.ts';
import { measured, quotedWithDigits, sizesIn } from '../../shared/measures.ts';
import { withoutNumbers } from '../../shared/parsing.ts';

const COMPLEXITY = /complexity (\d+) of func/;

/** Where each measuring linter's message gives its sizes. */
const SIZES = new Map([
  ['cyclop', / is ([\d.]+), max is/],
  ['funlen', /\((\d+) > \d+\)/],
  ['gocognit', COMPLEXITY],
  ['goconst', /has (\d+) occurrences/],
  ['gocyclo', COMPLEXITY],
  ['lll', /line is (\d+) characters/],
  // Its index falls as the code gets worse, so the sizes are the two measures that it is made of.
  ['maintidx', /Complexity: (\d+), Halstead Volume: ([\d.]+)/],
  ['nestif', /\(complexity: (\d+)\)/],
  ['revive', /(?:but got|complexity|line is|file length is) (\d+)/],
]);

/** The fields by which the baseline knows a finding whose message holds sizes, counts or line numbers. */
export function identityOf(linter: string, message: string): Pick<Finding, 'stableMessage' | 'sizes' | 'detail'> {
  if (linter === 'dupl') {
    const [first, last] = sizesIn(message, /^(\d+)-(\d+) lines/) ?? [];
    return { stableMessage: withoutNumbers(message), sizes: first && last ? [last - first + 1] : undefined };
  }
  const pattern = SIZES.get(linter);
  if (!pattern) return {};
  const quotesLiteral = linter === 'goconst' || message.startsWith('add-constant:');
  return { ...measured(message, pattern), detail: quotesLiteral ? quotedWithDigits(message) : undefined };
}
