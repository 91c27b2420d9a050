import type { Io } from '../model/io.ts';
import type { Outcome } from '../model/plan.ts';
import { renderDigest } from './digest.ts';
import { withReadableOutput } from './full-output.ts';
import { describeFailures } from './terminal/failures.ts';
import { styleFor } from './terminal/style.ts';

export interface RedRun {
  readonly outcomes: readonly Outcome[];
  readonly outDir: string;
  /** The output directory as the reader should type it. */
  readonly shownDir: string;
  readonly root: string | undefined;
  /** Whether the findings are about the files as they are in the work tree. */
  readonly hasSource: boolean;
  readonly wantsDigest: boolean;
}

/** Writes each failure's readable output, and returns what to print. A green run loads none of this. */
export function reportRedRun(run: RedRun, io: Io): { failures: string; digest: string | undefined } {
  const { outDir, shownDir, root, hasSource } = run;
  const outcomes = run.outcomes.map((outcome) => withReadableOutput(outcome, outDir, root));
  const style = styleFor(io.stderr, io.env);
  return {
    failures: describeFailures(outcomes, shownDir, style, { root, showsSource: hasSource && io.stderr.isTTY }),
    digest: run.wantsDigest ? renderDigest(outcomes, shownDir, { root, showsSource: hasSource }) : undefined,
  };
}
