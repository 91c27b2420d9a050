import { plural } from '../lib/text.ts';
import type { Io, Output } from '../model/io.ts';
import type { JudgeName } from './choices.ts';
import { modelOf } from './judge/calls.ts';
import { judgeByClaude } from './judge/claude-code.ts';
import { WHOLE_PROJECT } from './judge/evidence.ts';
import { createBriefBuilder, type Judgements } from './judge/request.ts';
import { judgeByUserPrompt } from './judge/user-prompt.ts';
import { isVerdict, type RuleVerdict } from './judge/verdict.ts';
import { LAST_RUN_FILE } from './paths.ts';
import type { Project } from './project.ts';
import { isReusablePass, type LastLint, type LastRunEntry, readLastLint, writeLastLint } from './records/last-run.ts';
import { type Pass, type PassInputs, storedPass, storePass } from './records/passes.ts';
import type { RuleOutcome } from './report/report.ts';
import type { Rule } from './rules/rule.ts';
import { baseFor } from './scope/base.ts';
import { type Fingerprints, ruleFingerprintsOf } from './scope/fingerprints.ts';
import type { Grounds } from './scope/grounds.ts';
import { findTriggers, type Triggers } from './scope/triggers.ts';

export interface Evaluation {
  readonly project: Project;
  readonly io: Io;
  readonly judge: JudgeName;
  /** Where `user-prompt` prints. */
  readonly promptOutput: Output;
  readonly ref: string | undefined;
  /** No earlier pass is reused. */
  readonly isFromScratch: boolean;
  /** Every rule that lint can judge. `rules` holds those that this run selected. */
  readonly allRules: readonly Rule[];
  readonly rules: readonly Rule[];
}

interface EvaluationState extends Evaluation {
  readonly triggers: Triggers;
  readonly fingerprints: Fingerprints;
  readonly lastRun: LastLint;
}

function passInputsOf({ project, judge, triggers, fingerprints }: EvaluationState, rule: Rule): PassInputs {
  // An agent's verdict on its own work never stands in for an independent one.
  const model = judge === 'user-prompt' ? judge : modelOf(rule, project.settings);
  return { ruleId: rule.id, fingerprint: fingerprints.of(rule.id) ?? '', model, base: triggers.base.sha };
}

async function earlierPass(run: EvaluationState, rule: Rule): Promise<Pass | undefined> {
  const { project, lastRun, isFromScratch, fingerprints } = run;
  if (isFromScratch) return undefined;
  const inputs = passInputsOf(run, rule);
  const stored = storedPass(project, inputs);
  if (stored && fingerprints.upholds(stored.grounds)) return stored;
  const entry = project.settings.lastRun.read ? lastRun.entries.get(rule.id) : undefined;
  const isRecorded = fingerprints.upholds(entry?.grounds) && (await isReusablePass(project, entry, inputs));
  return isRecorded ? { headline: `Passed in ${LAST_RUN_FILE}.`, grounds: entry?.grounds } : undefined;
}

function groundsOf({ fingerprints }: EvaluationState, { evidence = WHOLE_PROJECT }: RuleVerdict): Grounds | undefined {
  return fingerprints.groundsOf(evidence);
}

async function outcomesOf(run: EvaluationState): Promise<RuleOutcome[]> {
  const { project, io, triggers } = run;
  const earlierPasses = new Map<Rule, Pass | undefined>();
  for (const { rule } of triggers.triggered) earlierPasses.set(rule, await earlierPass(run, rule));
  const rules = triggers.triggered.filter(({ rule }) => earlierPasses.get(rule) === undefined);
  let judgements: Judgements = new Map();
  if (rules.length > 0) {
    const request = { project, io, rules, briefFor: await createBriefBuilder(project, triggers) };
    judgements = await (run.judge === 'user-prompt'
      ? judgeByUserPrompt(request, run.promptOutput)
      : judgeByClaude(request));
  } else if (earlierPasses.size > 0) io.stderr.write('Each has passed on this content before, so no call is made.\n');
  return [...earlierPasses].map(([rule, pass]): RuleOutcome => {
    if (pass) {
      const evidence = pass.grounds ?? { read: [], listed: [] };
      return { rule, judgement: { status: 'pass', headline: pass.headline, comments: [], evidence }, isReused: true };
    }
    return { rule, judgement: judgements.get(rule.id) ?? { kind: 'skipped', message: 'The rule was skipped.' } };
  });
}

/** Drops each verdict whose files changed while it was being judged, so that it is not recorded for reuse. */
async function withoutOutdated(
  { project, io, fingerprints }: EvaluationState,
  outcomes: readonly RuleOutcome[],
): Promise<RuleOutcome[]> {
  const judged = outcomes.filter(({ isReused }) => !isReused).map(({ rule }) => rule);
  const now = judged.length > 0 ? await ruleFingerprintsOf(project, judged) : fingerprints;
  const outdated = judged.filter(({ id }) => now.of(id) !== fingerprints.of(id));
  if (outdated.length > 0)
    io.stderr.write(`Files changed during the run, so ${plural(outdated.length, 'rule')} will be judged again.\n`);
  return outcomes.filter(({ rule }) => !outdated.includes(rule));
}

function lastRunEntryFor(run: EvaluationState, rule: Rule, current: readonly RuleOutcome[]): LastRunEntry | undefined {
  const earlier = run.lastRun.entries.get(rule.id);
  if (!run.rules.includes(rule)) return earlier;
  const { fingerprint, model, base } = passInputsOf(run, rule);
  if (!run.triggers.triggered.some((triggered) => triggered.rule === rule)) {
    return earlier?.fingerprint === fingerprint &&
      earlier.status === 'pass' &&
      run.fingerprints.upholds(earlier.grounds)
      ? earlier
      : { status: 'unchanged', fingerprint };
  }
  const judgement = current.find((outcome) => outcome.rule === rule)?.judgement;
  if (!judgement || !isVerdict(judgement) || judgement.status === 'fail') return undefined;
  return { status: judgement.status, fingerprint, model, base, grounds: groundsOf(run, judgement) };
}

function recordOutcomes(run: EvaluationState, current: readonly RuleOutcome[]): void {
  for (const { rule, judgement, isReused } of current) {
    if (isReused || !isVerdict(judgement)) continue;
    const pass = { headline: judgement.headline, grounds: groundsOf(run, judgement) };
    storePass(run.project, passInputsOf(run, rule), judgement.status === 'pass' ? pass : undefined);
  }
  if (!run.project.settings.lastRun.write) return;
  const entries = run.allRules.flatMap((rule) => {
    const entry = lastRunEntryFor(run, rule, current);
    return entry ? [[rule.id, entry] as const] : [];
  });
  writeLastLint(run.project.root, new Map(entries));
}

function announce({ io, rules, triggers: { base, triggered } }: EvaluationState): void {
  const since = `since ${base.ref} (${base.sha.slice(0, 7)})`;
  io.stderr.write(
    triggered.length === 0
      ? `No rule was triggered: no rule's scope or text has changed ${since}.\n`
      : `${triggered.length} of ${plural(rules.length, 'rule')} triggered by changes ${since}.\n`,
  );
}

/** Gets a verdict on each rule whose scope or text changed, and records what later runs can reuse. */
export async function evaluate(evaluation: Evaluation): Promise<RuleOutcome[]> {
  const { project, rules, ref } = evaluation;
  const { baseBranch, lastRun: lastRunSettings } = project.settings;
  const lastRun = lastRunSettings.read || lastRunSettings.write ? readLastLint(project.root) : { entries: new Map() };
  const base = await baseFor(project.git, baseBranch, ref);
  // The fingerprints are taken before the changes are listed, so that any later edit shows as a difference.
  const fingerprints = await ruleFingerprintsOf(project, rules);
  const run = { ...evaluation, lastRun, fingerprints, triggers: await findTriggers(project, rules, base) };
  announce(run);
  const outcomes = await outcomesOf(run);
  recordOutcomes(run, await withoutOutdated(run, outcomes));
  return outcomes;
}
