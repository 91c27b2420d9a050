import path from 'node:path';

import type { Answers } from '../../../generators/model.ts';
import { cliInvocationOf } from '../../agents/install/invocation.ts';
import { addHooks, chooseClients } from '../../agents/install/setup.ts';
import { describeSize } from '../../baseline/describe.ts';
import type { Baseline } from '../../baseline/entry.ts';
import { isAccountedFor, withRecorded } from '../../baseline/record.ts';
import { baselineCreation } from '../../baseline/save.ts';
import { parseOrThrow, readBaselineText } from '../../baseline/store.ts';
import type { Io } from '../../model/io.ts';
import { CONFIG_FILE } from '../../model/names.ts';
import type { Outcome } from '../../model/plan.ts';
import { Draft } from '../../project/draft.ts';
import { writeCreation } from '../../project/writer.ts';
import { blockedLines, describeFailures, ownFailures } from '../../report/terminal/failures.ts';
import { styleFor } from '../../report/terminal/style.ts';
import { executeRun } from '../../run/run.ts';
import { applyProjectStyle } from './style.ts';

function nextStepFor({ check, reason, install, findings }: Outcome, cli: string): string {
  const again = `"${cli} --only ${check.name}"`;
  // The reason for a missing tool or dependency already names the command that installs it.
  if (install !== undefined && reason !== undefined) return reason;
  if (check.slot === 'unclaimed') return `some code has no check. Add one, as shown above, and try it with ${again}.`;
  if (check.slot === 'test') return `a failing test is never grandfathered. Make ${again} pass.`;
  if (check.adapter === null && !check.baselinable && check.slot !== 'build' && !check.prepares)
    return `make ${again} pass, or give the check "findings" in ${CONFIG_FILE}, so that they can be grandfathered.`;
  if (!check.baselinable) return `its failures cannot be grandfathered. Make ${again} pass.`;
  if (reason === undefined) return `these findings came after its baseline was recorded. Fix them.`;
  return findings.length > 0
    ? `it stopped early, which may hide other findings. Mend the cause, or have the tool ignore that file.`
    : `the tool did not finish. Mend what it printed, and try it with ${again}.`;
}

/** A check that already has entries is left alone, so a second run adds no debt. */
const isRecordable = (outcome: Outcome, baseline: Baseline): boolean =>
  isAccountedFor(outcome) && !baseline.get(outcome.check.name)?.length;

/** Writes the baseline, and returns the outcomes that it recorded. */
async function recordBaseline(root: string, io: Io, outcomes: readonly Outcome[]): Promise<Outcome[]> {
  const text = readBaselineText(root);
  const before = await parseOrThrow(text);
  const recorded = outcomes.filter((outcome) => isRecordable(outcome, before));
  const baseline = await withRecorded({ cwd: root, env: io.env, signal: io.signal }, before, recorded);
  writeCreation(baselineCreation(root, baseline, text));
  io.stderr.write(describeSize(baseline));
  return recorded;
}

function addGate(root: string, { hooks, harnesses }: Answers): boolean {
  if (hooks && !hooks.includes('gate')) return false;
  const draft = new Draft(root);
  addHooks(draft, ['gate'], chooseClients(draft, harnesses));
  applyProjectStyle(draft);
  writeCreation(draft.toCreation());
  return true;
}

/** Runs every check once and grandfathers what it can. The gate goes in only if the repository is then green. */
export async function finishWithBaseline(root: string, answers: Answers, io: Io): Promise<number> {
  // A damaged baseline is refused before the long run, not after it.
  const before = await parseOrThrow(readBaselineText(root));
  io.stderr.write('\nRunning every check once.\n');
  const { outcomes, paths } = await executeRun(
    { ...io, cwd: root, stderr: { write: () => {} } },
    { willRecord: (outcome) => isRecordable(outcome, before) },
  );
  const recorded = await recordBaseline(root, io, outcomes);

  const blocking = outcomes.filter((outcome) => outcome.status === 'failed' && !recorded.includes(outcome));
  if (blocking.length === 0) {
    const gate = addGate(root, answers) ? ', and the agent gate is on' : '';
    io.stderr.write(`The repository is green${gate}. From now on a new finding fails the check.\n`);
    return 0;
  }
  const { cli } = cliInvocationOf(new Draft(root), answers.pm);
  const causes = ownFailures(blocking);
  const steps = causes
    .flatMap((outcome) => [
      `  ${outcome.check.name}: ${nextStepFor(outcome, cli)}\n`,
      ...blockedLines(outcome, blocking).map((line) => `    ${line}. Their findings are not recorded yet.\n`),
    ])
    .join('');
  const details = causes.filter(({ install }) => install === undefined);
  io.stderr.write(describeFailures(details, path.relative(io.cwd, paths.outDir), styleFor(io.stderr, io.env)));
  io.stderr.write(`\nNot green yet. These cannot be grandfathered:\n${steps}`);
  io.stderr.write(
    'Then run "checkride init --baseline" again. The agent gate is held back until the repository is green.\n',
  );
  return 1;
}
