import { fingerprintsOf } from '../../baseline/matching/located-findings.ts';
import { compareText } from '../../lib/text.ts';
import type { Finding } from '../../model/finding.ts';
import { CONFIG_FILE } from '../../model/names.ts';
import type { Outcome } from '../../model/plan.ts';
import { repositoryPaths } from '../github/annotations.ts';
import { sarifLog, type SarifResult } from './log.ts';

/** Converts one check's findings to SARIF results. It reads the sources, so it must run where the check did. */
export function sarifResultsOf({ check, findings, baselined = [] }: Outcome, root: string): SarifResult[] {
  const all = [...findings, ...baselined].toSorted(
    (a, b) =>
      compareText(a.file ?? '', b.file ?? '') || (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0),
  );
  const fingerprints = fingerprintsOf(root, all);
  const old = new Set<Finding>(baselined);
  const fromTop = repositoryPaths(root);
  return all.map((finding) => ({
    ruleId: `${check.adapter ?? check.name}/${finding.rule}`,
    level: finding.gates ? 'error' : 'warning',
    message: finding.message,
    file: fromTop(finding.file ?? CONFIG_FILE),
    line: finding.line,
    column: finding.column,
    identity: fingerprints.get(finding),
    baselined: old.has(finding),
  }));
}

/** A failure that no finding accounts for means that the results may not be all there are. */
export function sarifOf(outcomes: readonly Outcome[], results: readonly SarifResult[]): string {
  const errors = outcomes.flatMap(({ check, status, reason }) =>
    status === 'failed' && reason !== undefined ? [`${check.name}: ${reason}`] : [],
  );
  return sarifLog({ tool: 'checkride', results, errors });
}
