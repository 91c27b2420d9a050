import path from 'node:path';

import { errorCode } from '../model/errors.ts';
import type { CheckRecord } from '../model/evidence.ts';
import type { Outcome } from '../model/plan.ts';
import { RunJournal } from '../project/journal.ts';
import type { Session } from './session.ts';

const MAX_FINDINGS = 1000;

/** Keeps what a run showed for the gate. */
export async function addToJournal(outcomes: readonly Outcome[], { paths, io, cache }: Session): Promise<void> {
  const journal = new RunJournal(paths.root);
  const recordOf = ({ check: { name, slot, adapter }, findings, testList }: Outcome): CheckRecord => ({
    name,
    slot,
    adapter,
    findings: findings
      .filter(({ gates }) => gates)
      .slice(0, MAX_FINDINGS)
      .map(({ file, line, rule, message, stableMessage, isSensitive, test }) => ({
        file,
        line,
        rule,
        message: isSensitive ? '' : message.slice(0, 300),
        stableMessage: isSensitive ? '' : stableMessage?.slice(0, 300),
        gates: true,
        test: test && { name: test.name, output: '' },
      })),
    tests: testList && journal.addTests(path.join(paths.outDir, testList)),
    editedDependency: cache?.editedDependencies.get(name),
  });
  try {
    const checks = outcomes
      .map(recordOf)
      .filter((each) => each.findings.length > 0 || (each.tests ?? each.editedDependency));
    const context = { cwd: paths.root, env: io.env, signal: io.signal };
    const hasFindings = checks.some(({ findings }) => findings.length > 0);
    const tree = hasFindings ? await (await import('../project/store-work-tree.ts')).storeWorkTree(context) : undefined;
    if (checks.length > 0) journal.addRun({ time: Date.now(), tree, checks });
  } catch (error) {
    // An agent's sandbox may not let it write there. The gate's own runs are still recorded.
    if (errorCode(error) === undefined) throw error;
  }
}
