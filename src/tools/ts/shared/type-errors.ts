import type { Finding } from '../../../model/finding.ts';
import { withoutNumbers } from '../../shared/parsing.ts';

/** Drops quoted types and lists of missing properties from a message, since edits elsewhere change them. */
function stableMessageOf(message: string): string {
  return withoutNumbers(
    message
      .replace(/'.*'/, "'…'")
      .replace(/: [^']*$/, '')
      .replace(/\. Did you mean.*/, '.'),
  );
}

/** The fields by which the baseline knows an error of TypeScript's, whichever tool printed it. */
export function typeErrorIdentity(message: string): Pick<Finding, 'stableMessage' | 'detail'> {
  return { stableMessage: stableMessageOf(message) };
}
