import type { RuleVerdict } from './judge/verdict.ts';
import { LAST_RUN_FILE } from './paths.ts';
import type { Project } from './project.ts';
import { type LastLint, readLastLint } from './records/last-run.ts';
import type { RuleOutcome } from './report/report.ts';
import type { Rule } from './rules/rule.ts';
import { type Fingerprints, ruleFingerprintsOf } from './scope/fingerprints.ts';

const NEXT_STEP = `Run "prosecheck lint --last-run-write 1" until it passes, and commit ${LAST_RUN_FILE}.`;

function verdictOn({ entries, problem }: LastLint, ruleId: string, fingerprints: Fingerprints): RuleVerdict {
  const entry = entries.get(ruleId);
  const isSameScope = entry !== undefined && entry.fingerprint === fingerprints.of(ruleId);
  if (isSameScope && fingerprints.upholds(entry.grounds)) {
    return entry.status === 'warn'
      ? { status: 'warn', headline: 'The last run warned about this rule.', comments: [] }
      : { status: 'pass', headline: 'The last run covers this content.', comments: [] };
  }
  const changed = isSameScope ? 'A file that the judge looked at' : 'The rule or its scope';
  const cause = entry ? `${changed} changed after the last run` : 'The last run did not pass this rule';
  return { status: 'fail', headline: `${problem ?? cause}. ${NEXT_STEP}`, comments: [] };
}

/** Passes each rule whose current content the recorded run saw. It needs no base, no history and no model. */
export async function hashCheck(project: Project, rules: readonly Rule[]): Promise<RuleOutcome[]> {
  const lastRun = readLastLint(project.root);
  const fingerprints = await ruleFingerprintsOf(project, rules);
  return rules.map((rule) => ({ rule, judgement: verdictOn(lastRun, rule.id, fingerprints) }));
}
