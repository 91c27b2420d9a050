import type { TestContext } from 'vitest';

import type { Files, Variables } from '../../../test/support/project.ts';

export const KINDS = ['type', 'lint', 'format', 'test', 'build'] as const;
export type Kind = (typeof KINDS)[number];

export interface Fault {
  /** No two faults of a project write the same file, so they can be planted together. */
  files: Files;
  /** What the tool that catches it prints. The default is `planted-<kind>` or `planted_<kind>`, as in a file's name. */
  shows?: RegExp;
  /** The kinds of command that cannot help catching it too. */
  alsoFails?: Kind[];
  /** The names or slots of the checks that may catch it, where the project has no step of its kind. */
  caughtBy?: RegExp;
}

export interface Toolchain {
  /** Gives the variables that put the toolchain on `PATH`, without mise. */
  env: (context: TestContext) => Promise<Variables>;
  /** Writes the lockfile that the team would have committed, and installs nothing. */
  lock?: string;
  /** All that a fresh clone runs before its checks. */
  install: string;
  /** How a person starts the project's own copy of checkride. */
  checkride: string;
}

/** A repository as it was before adoption. Its commands are lines for `sh`. */
export interface Subject {
  toolchain: Toolchain;
  files: Files;
  /** What gives the project's own verdict. A command that fixes is given in its checking form. */
  commands: Record<Kind, string>;
  faults: Record<Kind, Fault>;
}
