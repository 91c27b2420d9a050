import type { Escape } from './escapes.ts';

export interface TestCase {
  readonly name: string;
  readonly offset: number;
  /** The offset at which its declaration ends. */
  readonly end: number;
  readonly body: string;
  /** Only an edited test needs these, so they are found on demand. */
  readonly escapes?: () => readonly Escape[];
  /** Its file is not named as a test, so a runner that found it elsewhere may not find it here. */
  readonly mayBeUndiscovered?: boolean;
  /** A `focused` test runs, but makes the runner skip the others. An `inverted` one passes by failing. */
  readonly state: 'runs' | 'skipped' | 'focused' | 'empty' | 'inverted' | 'no-cases';
}

/** `code` is a body with its strings and comments blanked. */
export function isEmptyBody(code: string): boolean {
  return /^[\s"]*(pass|\.\.\.|return;?|true|:)?\s*$/.test(code.trim());
}
