import { elapsedMs } from '../../lib/clock.ts';
import { runPool } from '../../lib/pool.ts';
import { oneLine, plural } from '../../lib/text.ts';
import { valueAt } from '../../lib/unknown.ts';
import { liveLines } from '../../report/terminal/live.ts';
import { styleFor } from '../../report/terminal/style.ts';
import { askClaude } from './ask-claude.ts';
import { hiddenGlobs } from './hidden.ts';
import { assertValidModels, type Call, concurrencyFor, planCalls, timeoutSecondsFor } from './calls.ts';
import { labelOf } from './label.ts';
import { briefText, delegationText, INSTRUCTIONS } from './prompt.ts';
import type { Reply } from './reply.ts';
import type { Judgements, JudgeRequest } from './request.ts';
import { toolsFor } from './tools.ts';
import { answerSchema, isModelsFault, isVerdict, type Judgement, judgementOf, type MissingVerdict } from './verdict.ts';

/** After one of these, every other call would fail the same way. */
const FATAL_PROBLEMS: ReadonlySet<MissingVerdict['kind']> = new Set(['missing-client', 'auth', 'rate-limit']);

const LOST_SUBAGENT: MissingVerdict = {
  kind: 'skipped',
  message: 'A subagent of its team failed, so the rule may have been skipped.',
};

const OUT_OF_TIME: MissingVerdict = {
  kind: 'timeout',
  message: 'The run reached its time limit before a verdict. Raise "hardTotalTimeout".',
};

interface JudgeRunState extends JudgeRequest {
  readonly hidden: readonly string[];
  /** When `hardTotalTimeout` ends the run, on the clock of `elapsedMs`. */
  readonly deadline: number;
  readonly judgements: Map<string, Judgement>;
  /** The cost in US dollars of each call that was made, where Claude Code reported one. */
  readonly costs: (number | undefined)[];
  fatal?: MissingVerdict;
}

function ask({ project, briefFor, hidden, deadline }: JudgeRunState, { model, agents }: Call): Promise<Reply> {
  const isTeam = agents.length > 1;
  const leadModel = isTeam ? project.settings.claudeCode.teamsOrchestratorModel : undefined;
  const secondsLeft = Math.max(1, Math.ceil((deadline - elapsedMs()) / 1000));
  const limit = Math.min(timeoutSecondsFor(agents, project.settings) || Infinity, secondsLeft);
  return askClaude(project.git, {
    model: leadModel ?? model,
    subagentModel: leadModel && model,
    system: INSTRUCTIONS,
    async prompt(attach) {
      const brief = briefText(await briefFor(agents.flat()), attach);
      return isTeam ? `${brief}\n\n${await delegationText(agents, briefFor, attach)}` : brief;
    },
    schema: answerSchema(),
    tools: toolsFor(project.settings, isTeam),
    hidden,
    maxTurns: project.settings.claudeCode.maxTurns,
    timeoutSeconds: Number.isFinite(limit) ? limit : 0,
  });
}

async function replyTo(state: JudgeRunState, call: Call): Promise<Reply> {
  if (elapsedMs() >= state.deadline) state.fatal ??= OUT_OF_TIME;
  if (state.fatal) return { problem: state.fatal };
  const reply = await ask(state, call);
  if (reply.problem?.kind !== 'missing-client') state.costs.push(reply.costUsd);
  if (reply.problem && FATAL_PROBLEMS.has(reply.problem.kind)) state.fatal ??= reply.problem;
  return reply.problem?.kind === 'timeout' && elapsedMs() >= state.deadline ? { problem: OUT_OF_TIME } : reply;
}

function judgementIn(reply: Reply, ruleId: string, root: string): Judgement {
  if (reply.problem) return reply.problem;
  const judgement = judgementOf(ruleId, [valueAt(reply.output, 'results')].flat(), root);
  if (!isVerdict(judgement)) return judgement;
  return reply.hasLostSubagent && judgement.status === 'pass'
    ? LOST_SUBAGENT
    : { ...judgement, evidence: reply.evidence };
}

async function makeCalls(state: JudgeRunState, calls: readonly Call[]): Promise<void> {
  const { io, project, judgements } = state;
  const lines = liveLines(io.stderr, io.env);
  const style = styleFor(io.stderr, io.env);
  const makeCall = async (call: Call): Promise<void> => {
    const tasks = call.agents
      .flat()
      .map(({ rule }) => ({ id: rule.id, task: oneLine(`${rule.name} (${rule.source})`) }));
    for (const { task } of tasks) lines.start(task);
    const reply = await replyTo(state, call);
    for (const { id, task } of tasks) {
      const judgement = judgementIn(reply, id, project.root);
      judgements.set(id, judgement);
      // On a terminal the table takes the place of these lines. A log keeps them, as its only sign of progress.
      lines.finish(task, io.stderr.isTTY ? '' : `  ${labelOf(judgement, style)} ${task}\n`);
    }
  };
  await runPool(calls, concurrencyFor(calls, project.settings), makeCall).finally(() => lines.close());
}

function describeCost(costs: JudgeRunState['costs']): string {
  const reported = costs.filter((cost) => cost !== undefined);
  const total = reported.reduce((sum, cost) => sum + cost, 0);
  const unreported = costs.length - reported.length;
  const rest = unreported > 0 ? ` ${plural(unreported, 'call')} reported none.` : '';
  return `Claude Code reported a cost of $${total.toFixed(total < 1 ? 4 : 2)} for ${plural(reported.length, 'call')}.${rest}\n`;
}

export async function judgeByClaude(request: JudgeRequest): Promise<Judgements> {
  const { project, io } = request;
  const { settings } = project;
  assertValidModels(request.rules, settings);
  const deadline = elapsedMs() + (settings.hardTotalTimeout || Infinity) * 1000;
  const retries = settings.retryDropped ? settings.retryDroppedMaxAttempts : 0;
  // The whole brief is built once here, so that a diff that is too large is refused before any money is spent.
  const [hidden] = await Promise.all([hiddenGlobs(project), request.briefFor(request.rules)]);
  const state: JudgeRunState = { ...request, hidden, deadline, judgements: new Map(), costs: [] };
  let pending = request.rules;
  for (let attempt = 0; attempt <= retries && pending.length > 0 && !state.fatal; attempt += 1) {
    const isRetry = attempt > 0;
    const verb = isRetry ? 'Retrying' : 'Judging';
    const shape = isRetry ? 'one-to-one' : settings.claudeCode.claudeToRuleShape;
    const calls = planCalls(pending, settings, shape);
    const models = oneLine([...new Set(calls.map(({ model }) => model))].join(', '));
    const work = `${plural(pending.length, 'rule')} in ${plural(calls.length, 'call')}`;
    io.stderr.write(`${verb} ${work} to Claude Code (${shape}; ${models}).\n`);
    await makeCalls(state, calls);
    pending = pending.filter(({ rule }) => {
      const judgement = state.judgements.get(rule.id);
      return judgement !== undefined && !isVerdict(judgement) && isModelsFault(judgement);
    });
  }
  if (state.costs.length > 0) io.stderr.write(describeCost(state.costs));
  return state.judgements;
}
