import { digestOfData } from '../../lib/digest.ts';
import type { Frontmatter } from './frontmatter.ts';

export interface Rule extends Frontmatter {
  /** `<source-slug>--<name-slug>`. */
  readonly id: string;
  readonly name: string;
  /** Its file, from the project root. */
  readonly source: string;
  /** Of its heading. */
  readonly line: number;
  readonly description: string;
  /** The directory it governs, with a trailing slash; empty for the whole project. */
  readonly directory: string;
}

/** Changes when the rule asks something else or covers other files, and not when it only moves or gains a reminder. */
export function wordingOf({ name, description, directory, inclusions }: Rule): string {
  return digestOfData(name, description, directory, inclusions ?? []);
}

export function isJudged({ modes }: Rule): boolean {
  return modes.includes('independent');
}

export function hasReminder({ modes }: Rule): boolean {
  return modes.some((mode) => mode !== 'independent');
}
