import path from 'node:path';

import type { RunRecord, TestChanges, TurnEvidence, VanishedFinding } from '../../model/evidence.ts';
import type { Finding } from '../../model/finding.ts';
import type { Outcome } from '../../model/plan.ts';
import { Pairing } from '../../lib/pairing.ts';
import { RunJournal } from '../../project/journal.ts';
import type { CompletedRun } from '../../run/run.ts';
import type { TurnStart } from './turn.ts';

/** A test is the same finding however it fails. */
const keyOf = ({ file, rule, message, stableMessage, isSensitive, test }: Finding): string =>
  [file, rule, test?.name ?? (isSensitive ? '' : (stableMessage ?? message).slice(0, 300))].join('\0');

function vanishedFrom({ check, findings, baselined = [] }: Outcome, runs: readonly RunRecord[]): VanishedFinding[] {
  const vanished: VanishedFinding[] = [];
  let later = [...findings.filter(({ gates }) => gates), ...baselined];
  let editedDependency: string | undefined;
  for (const { tree, checks } of runs.toReversed()) {
    const record = checks.find(({ name }) => name === check.name);
    const { gone } = new Pairing(record?.findings ?? [], later).by(keyOf);
    if (record && tree !== undefined)
      for (const finding of gone) vanished.push({ check: record, finding, tree, editedDependency });
    later = [...later, ...gone];
    editedDependency = record?.editedDependency ?? editedDependency;
  }
  return vanished;
}

/** Compares the gate's own run with the last run before the turn, and with each run during it. */
export function gatherEvidence({ outcomes, paths }: CompletedRun, start: TurnStart): TurnEvidence {
  const journal = new RunJournal(paths.root);
  const runs = journal.runsSince(start.time);
  // A run that stopped early or was narrowed does not show what is gone.
  const whole = outcomes.filter(({ status, reason, narrowed }) => status !== 'skipped' && !reason && !narrowed);
  const testChangesOf = ({ check, status, testList }: Outcome): TestChanges[] => {
    if (status !== 'passed' || testList === undefined) return [];
    const now = journal.addTests(path.join(paths.outDir, testList));
    const before = start.tests?.find((each) => each.check === path.basename(testList));
    const during = runs.flatMap(({ checks }) => checks.find(({ name }) => name === check.name)?.tests ?? []);
    const ids = new Set([...(before ? [before.tests] : []), ...during.slice(0, 1), ...during.slice(-3)]);
    ids.delete(now);
    return [...ids].flatMap((id) => {
      const { gone, added } = new Pairing(journal.testsOf(id), journal.testsOf(now)).by(
        ({ file, name }) => `${file}\0${name}`,
      );
      if (gone.length === 0) return [];
      const origins = [...(id === before?.tests ? [before.newer] : []), ...(during.includes(id) ? [undefined] : [])];
      return origins.map((newer) => ({ gone, added, newer }));
    });
  };
  return {
    tests: whole.flatMap(testChangesOf),
    // A test file that does not load hides its failed tests, so they count as gone only once all pass.
    findings: whole.flatMap((outcome) =>
      outcome.check.slot === 'test' && outcome.status === 'failed' ? [] : vanishedFrom(outcome, runs),
    ),
  };
}
