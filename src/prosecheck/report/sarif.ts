import path from 'node:path';

import { checkoutOf } from '../../project/root.ts';
import { sarifLog, type SarifResult } from '../../report/sarif/log.ts';
import { isVerdict } from '../judge/verdict.ts';
import type { Project } from '../project.ts';
import type { LintReport, RuleOutcome } from './report.ts';

/** A result that names no file is reported at the rule's own heading. */
function resultsOf({ rule, judgement }: RuleOutcome, warnAsError: boolean): SarifResult[] {
  // A model words each comment afresh, so the wording is kept out of the fingerprint.
  const atRule = { ruleId: rule.id, file: rule.source, line: rule.line, identity: '' };
  if (!isVerdict(judgement)) return [{ ...atRule, level: 'error', message: `No verdict. ${judgement.message}` }];
  if (judgement.status === 'pass') return [];
  const level = judgement.status === 'fail' || warnAsError ? 'error' : 'warning';
  if (judgement.comments.length === 0) return [{ ...atRule, level, message: judgement.headline || rule.name }];
  return judgement.comments.map(({ message, file, line }) => ({
    ...atRule,
    ...(file && { file, line }),
    level,
    message,
  }));
}

export function lintSarifOf(
  { root, settings }: Project,
  outcomes: readonly RuleOutcome[],
  { errors }: LintReport,
): string {
  const prefix = path.relative(checkoutOf(root), root);
  return sarifLog({
    tool: 'prosecheck',
    rules: outcomes.map(({ rule }) => ({ id: rule.id, summary: rule.name, description: rule.description })),
    results: outcomes
      .flatMap((outcome) => resultsOf(outcome, settings.warnAsError))
      .map((result) => ({ ...result, file: path.posix.join(prefix, result.file) })),
    errors: errors.map(({ message }) => message),
  });
}
