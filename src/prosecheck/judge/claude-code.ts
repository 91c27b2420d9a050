import path from 'node:path';

import { git, nulSeparated } from '../../lib/git/git.ts';
import { runPool } from '../../lib/pool.ts';
import { oneLine, plural } from '../../lib/text.ts';
import { valueAt } from '../../lib/unknown.ts';
import { liveLines } from '../../report/terminal/live.ts';
import { styleFor } from '../../report/terminal/style.ts';
import type { Project } from '../project.ts';
import { type Call, planCalls, secondsFor, widthFor } from './calls.ts';
import { askClaude } from './claude.ts';
import { labelOf } from './label.ts';
import { briefText, delegation, INSTRUCTIONS } from './prompt.ts';
import type { Reply } from './reply.ts';
import type { Judgements, JudgeRequest } from './request.ts';
import { answerSchema, isModelsFault, isVerdict, type Judgement, judgementOf, type MissingVerdict } from './verdict.ts';

const READING_TOOLS = ['Read', 'Grep', 'Glob'];
const MAX_HIDDEN_PATHS = 1000;

/** After one of these, every other call would fail the same way. */
const FATAL: ReadonlySet<MissingVerdict['kind']> = new Set(['missing-client', 'auth', 'rate-limit']);

const LOST_SUBAGENT: MissingVerdict = {
  kind: 'skipped',
  message: 'A subagent of its team failed, so the rule may have been skipped.',
};

interface JudgeRunState extends JudgeRequest {
  readonly hidden: readonly string[];
  readonly judgements: Map<string, Judgement>;
  /** One for each call that was made. */
  readonly costs: (number | undefined)[];
  fatal?: MissingVerdict;
}

/** Secrets live in git-ignored files, and in `.git` on a CI runner. Past the limit, dotfiles and shallow paths go first. */
async function hiddenPaths({ root, git: context }: Project): Promise<string[]> {
  const listed = await git(context, 'ls-files', '--others', '--ignored', '--exclude-standard', '--directory', '-z');
  const rank = (file: string): number => (path.basename(file).startsWith('.') ? 0 : file.split('/').length);
  const ignored = nulSeparated(listed).toSorted((a, b) => rank(a) - rank(b));
  return ['.git/', ...ignored.slice(0, MAX_HIDDEN_PATHS)].map((file) => path.join(root, file));
}

function ask({ project, briefFor, hidden }: JudgeRunState, { model, agents }: Call): Promise<Reply> {
  const isTeam = agents.length > 1;
  return askClaude(project.git, {
    model,
    system: INSTRUCTIONS,
    prompt: async (attach) =>
      briefText(await briefFor(agents.flat()), attach) +
      (isTeam ? `\n\n${await delegation(agents, briefFor, attach)}` : ''),
    schema: answerSchema(),
    tools: isTeam ? [...READING_TOOLS, 'Agent'] : READING_TOOLS,
    hidden,
    maxTurns: project.settings.claudeCode.maxTurns,
    timeoutSeconds: secondsFor(agents, project.settings),
  });
}

async function replyTo(sitting: JudgeRunState, call: Call): Promise<Reply> {
  if (sitting.fatal) return { problem: sitting.fatal };
  const reply = await ask(sitting, call);
  if (reply.problem?.kind !== 'missing-client') sitting.costs.push(reply.costUsd);
  if (reply.problem && FATAL.has(reply.problem.kind)) sitting.fatal ??= reply.problem;
  return reply;
}

function judgementIn(reply: Reply, ruleId: string, root: string): Judgement {
  if (reply.problem) return reply.problem;
  const judgement = judgementOf(ruleId, [valueAt(reply.output, 'results')].flat(), root);
  return reply.hasLostSubagent && isVerdict(judgement) && judgement.status === 'pass' ? LOST_SUBAGENT : judgement;
}

async function makeCalls(sitting: JudgeRunState, calls: readonly Call[]): Promise<void> {
  const { io, project, judgements } = sitting;
  const lines = liveLines(io.stderr, io.env);
  const style = styleFor(io.stderr, io.env);
  const make = async (call: Call): Promise<void> => {
    const tasks = call.agents
      .flat()
      .map(({ rule }) => ({ id: rule.id, task: oneLine(`${rule.name} (${rule.source})`) }));
    for (const { task } of tasks) lines.start(task);
    const reply = await replyTo(sitting, call);
    for (const { id, task } of tasks) {
      const judgement = judgementIn(reply, id, project.root);
      judgements.set(id, judgement);
      // On a terminal the table takes the place of these lines. A log keeps them, as its only sign of progress.
      lines.finish(task, io.stderr.isTTY ? '' : `  ${labelOf(judgement, style)} ${task}\n`);
    }
  };
  await runPool(calls, widthFor(calls, project.settings), make).finally(() => lines.close());
}

function describeCost(costs: JudgeRunState['costs']): string {
  const reported = costs.filter((cost) => cost !== undefined);
  const total = reported.reduce((sum, cost) => sum + cost, 0);
  const silent = costs.length - reported.length;
  const rest = silent > 0 ? ` ${plural(silent, 'call')} reported none.` : '';
  return `Claude Code reported a cost of $${total.toFixed(total < 1 ? 4 : 2)} for ${plural(reported.length, 'call')}.${rest}\n`;
}

export async function judgeByClaude(hearing: JudgeRequest): Promise<Judgements> {
  const { project, io } = hearing;
  const { settings } = project;
  const retries = settings.retryDropped ? settings.retryDroppedMaxAttempts : 0;
  // A diff that is too large is refused before anything is spent.
  const [hidden] = await Promise.all([hiddenPaths(project), hearing.briefFor(hearing.rules)]);
  const sitting: JudgeRunState = { ...hearing, hidden, judgements: new Map(), costs: [] };
  let pending = hearing.rules;
  for (let attempt = 0; attempt <= retries && pending.length > 0 && !sitting.fatal; attempt += 1) {
    const [verb, shape] =
      attempt === 0 ? ['Judging', settings.claudeCode.claudeToRuleShape] : (['Retrying', 'one-to-one'] as const);
    const calls = planCalls(pending, settings, shape);
    const models = oneLine([...new Set(calls.map(({ model }) => model))].join(', '));
    const work = `${plural(pending.length, 'rule')} in ${plural(calls.length, 'call')}`;
    io.stderr.write(`${verb} ${work} to Claude Code (${shape}; ${models}).\n`);
    await makeCalls(sitting, calls);
    pending = pending.filter(({ rule }) => {
      const judgement = sitting.judgements.get(rule.id);
      return judgement !== undefined && !isVerdict(judgement) && isModelsFault(judgement);
    });
  }
  if (sitting.costs.length > 0) io.stderr.write(describeCost(sitting.costs));
  return sitting.judgements;
}
