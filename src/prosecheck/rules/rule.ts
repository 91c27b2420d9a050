import { digestOfData } from '../../lib/digest.ts';
import type { Frontmatter } from './frontmatter.ts';

export interface Rule extends Frontmatter {
  /** `<source-slug>--<name-slug>`. */
  readonly id: string;
  readonly name: string;
  /** Its file, from the project root. */
  readonly source: string;
  /** The line number of its heading. */
  readonly line: number;
  readonly description: string;
  /** The directory it governs, with a trailing slash; empty for the whole project. */
  readonly directory: string;
}

/**
 * Hashes what the rule asks and which files it covers. Moving it within its file or adding a reminder changes nothing.
 */
export function wordingDigestOf({ name, description, directory, inclusions }: Rule): string {
  return digestOfData(name, description, directory, inclusions ?? []);
}

export function isJudged({ modes }: Rule): boolean {
  return modes.includes('independent');
}

export function hasReminder({ modes }: Rule): boolean {
  return modes.some((mode) => mode !== 'independent');
}
