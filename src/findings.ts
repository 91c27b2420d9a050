import type { Finding } from './model/finding.ts';
import type { CheckSummary } from './model/summary.ts';
import { verdictOfArtifact } from './report/summary/stored.ts';

export type { CheckSummary, Finding };

export interface FindingsOptions {
  /** Where the project was when the check ran. Files are named from here. */
  readonly repoRoot: string;
}

/**
 * The findings in one check's artifact, grandfathered ones too. `check` is an item of `summary.json`, and `runDir` is
 * the directory that holds that file. It gives `null` for a check that did not run, has no parser, crashed, or left
 * output that cannot be trusted.
 */
export function findingsFor(check: CheckSummary, runDir: string, { repoRoot }: FindingsOptions): Finding[] | null {
  const verdict = verdictOfArtifact(check, runDir, repoRoot);
  if (!verdict || (verdict.reason !== undefined && !verdict.findings.some(({ gates }) => gates))) return null;
  // A failure with no reason had findings, so an artifact without any is not this run's.
  if (!check.ok && verdict.passed) return null;
  return verdict.findings.map(({ file, line, column, rule, message, gates }) => ({
    file,
    line,
    ...(column === undefined ? {} : { column }),
    rule,
    message,
    gates,
  }));
}
