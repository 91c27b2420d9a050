import { plural } from '../lib/text.ts';
import type { Io, Output } from '../model/io.ts';
import type { JudgeName } from './choices.ts';
import { LAST_RUN_FILE } from './home.ts';
import { modelOf } from './judge/calls.ts';
import { judgeByClaude } from './judge/claude-code.ts';
import { briefing, type Judgements } from './judge/request.ts';
import { judgeByUser } from './judge/user-prompt.ts';
import { isVerdict } from './judge/verdict.ts';
import type { Project } from './project.ts';
import { coversAsPass, type LastLint, type LastRunEntry, readLastRun, writeLastRun } from './records/last-run.ts';
import { type Grounds, storedPass, storePass } from './records/passes.ts';
import type { RuleOutcome } from './report/report.ts';
import type { Rule } from './rules/rule.ts';
import { baseFor } from './scope/base.ts';
import { type Fingerprints, fingerprintsOf } from './scope/content.ts';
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
  /** Every rule for lint, and those of them that this run looks at. */
  readonly allRules: readonly Rule[];
  readonly rules: readonly Rule[];
}

interface Run extends Evaluation {
  readonly triggers: Triggers;
  readonly fingerprints: Fingerprints;
  readonly lastRun: LastLint;
}

function groundsOf({ project, judge, triggers, fingerprints }: Run, rule: Rule): Grounds {
  // An agent's verdict on its own work never stands in for an independent one.
  const model = judge === 'user-prompt' ? judge : modelOf(rule, project.settings);
  return { ruleId: rule.id, fingerprint: fingerprints.get(rule.id) ?? '', model, base: triggers.base.sha };
}

async function earlierPass(run: Run, rule: Rule): Promise<string | undefined> {
  const { project, lastRun, isFromScratch } = run;
  if (isFromScratch) return undefined;
  const grounds = groundsOf(run, rule);
  const stored = storedPass(project, grounds);
  if (stored !== undefined || !project.settings.lastRun.read) return stored;
  return (await coversAsPass(project, lastRun.entries.get(rule.id), grounds))
    ? `Passed in ${LAST_RUN_FILE}.`
    : undefined;
}

async function outcomesOf(run: Run): Promise<RuleOutcome[]> {
  const { project, io, triggers } = run;
  const reused = new Map<Rule, string | undefined>();
  for (const { rule } of triggers.triggered) reused.set(rule, await earlierPass(run, rule));
  const rules = triggers.triggered.filter(({ rule }) => reused.get(rule) === undefined);
  let judgements: Judgements = new Map();
  if (rules.length > 0) {
    const hearing = { project, io, rules, briefFor: await briefing(project, triggers) };
    judgements = await (run.judge === 'user-prompt' ? judgeByUser(hearing, run.promptOutput) : judgeByClaude(hearing));
  } else if (reused.size > 0) io.stderr.write('Each has passed on this content before, so no call is made.\n');
  return [...reused].map(([rule, headline]): RuleOutcome => {
    if (headline !== undefined) return { rule, judgement: { status: 'pass', headline, comments: [] }, isReused: true };
    return { rule, judgement: judgements.get(rule.id) ?? { kind: 'skipped', message: 'The rule was skipped.' } };
  });
}

/** A verdict holds for the content that was there throughout, so it is not kept when its scope changed meanwhile. */
async function settledOf({ project, io, fingerprints }: Run, outcomes: readonly RuleOutcome[]): Promise<RuleOutcome[]> {
  const judged = outcomes.filter(({ isReused }) => !isReused).map(({ rule }) => rule);
  const now = judged.length > 0 ? await fingerprintsOf(project, judged) : fingerprints;
  const moved = judged.filter(({ id }) => now.get(id) !== fingerprints.get(id));
  if (moved.length > 0)
    io.stderr.write(`Files changed during the run, so ${plural(moved.length, 'rule')} will be judged again.\n`);
  return outcomes.filter(({ rule }) => !moved.includes(rule));
}

function entryFor(run: Run, rule: Rule, settled: readonly RuleOutcome[]): LastRunEntry | undefined {
  const earlier = run.lastRun.entries.get(rule.id);
  if (!run.rules.includes(rule)) return earlier;
  const { fingerprint, model, base } = groundsOf(run, rule);
  if (!run.triggers.triggered.some((triggered) => triggered.rule === rule)) {
    return earlier?.fingerprint === fingerprint && earlier.status === 'pass'
      ? earlier
      : { status: 'unchanged', fingerprint };
  }
  const judgement = settled.find((outcome) => outcome.rule === rule)?.judgement;
  if (!judgement || !isVerdict(judgement) || judgement.status === 'fail') return undefined;
  return { status: judgement.status, fingerprint, model, base };
}

function record(run: Run, settled: readonly RuleOutcome[]): void {
  for (const { rule, judgement, isReused } of settled) {
    if (isReused || !isVerdict(judgement)) continue;
    storePass(run.project, groundsOf(run, rule), judgement.status === 'pass' ? judgement.headline : undefined);
  }
  if (!run.project.settings.lastRun.write) return;
  const entries = run.allRules.flatMap((rule) => {
    const entry = entryFor(run, rule, settled);
    return entry ? [[rule.id, entry] as const] : [];
  });
  writeLastRun(run.project.root, new Map(entries));
}

function announce({ io, rules, triggers: { base, triggered } }: Run): void {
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
  const { baseBranch, lastRun: uses } = project.settings;
  const lastRun = uses.read || uses.write ? readLastRun(project.root) : { entries: new Map() };
  const base = await baseFor(project.git, baseBranch, ref);
  // Taken first, so that an edit made at any later moment shows as a difference.
  const fingerprints = await fingerprintsOf(project, rules);
  const run = { ...evaluation, lastRun, fingerprints, triggers: await findTriggers(project, rules, base) };
  announce(run);
  const outcomes = await outcomesOf(run);
  record(run, await settledOf(run, outcomes));
  return outcomes;
}
