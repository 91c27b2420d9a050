import { UserError } from '../../model/errors.ts';
import type { DispatchShape } from '../choices.ts';
import type { Rule } from '../rules/rule.ts';
import type { TriggeredRule } from '../scope/triggers.ts';
import type { Settings } from '../settings.ts';

/** One Claude Code process, and the rules that it judges. */
export interface Call {
  readonly model: string;
  /** The rules of each agent. Several agents run as subagents of one lead agent. */
  readonly agents: readonly (readonly TriggeredRule[])[];
}

export function modelOf(rule: Rule, { claudeCode }: Settings): string {
  return rule.model ?? claudeCode.defaultModel;
}

/** Refuses a model that `validModels` leaves out, before any money is spent. */
export function assertValidModels(rules: readonly TriggeredRule[], settings: Settings): void {
  const { validModels, teamsOrchestratorModel } = settings.claudeCode;
  const assertValid = (model: string | undefined, origin: string): void => {
    if (model === undefined || validModels.length === 0 || validModels.includes(model)) return;
    throw new UserError(`${origin}: the model "${model}" is not in "claudeCode.validModels". Add it, or name another.`);
  };
  assertValid(teamsOrchestratorModel, '"claudeCode.teamsOrchestratorModel"');
  for (const { rule } of rules)
    assertValid(modelOf(rule, settings), rule.model ? `${rule.source}:${rule.line}` : '"claudeCode.defaultModel"');
}

function teamsOf<Member>(members: readonly Member[], size: number): Member[][] {
  return [...Map.groupBy(members, (_, index) => Math.floor(index / size)).values()];
}

/** Shares rules among calls. A call has one model, and a group always has an agent to itself. */
export function planCalls(rules: readonly TriggeredRule[], settings: Settings, shape: DispatchShape): Call[] {
  const byModel = Map.groupBy(rules, ({ rule }) => modelOf(rule, settings));
  return [...byModel].flatMap(([model, sameModel]) => {
    const agentKeyOf = ({ rule }: TriggeredRule): unknown =>
      rule.group ?? (shape === 'one-to-many-single' ? undefined : rule);
    // Rules with the same key go to the same agent.
    const agents = [...Map.groupBy(sameModel, agentKeyOf).values()];
    const size = shape === 'one-to-many-teams' ? settings.claudeCode.maxConcurrentAgents : 1;
    return teamsOf(agents, size).map((team) => ({ model, agents: team }));
  });
}

/** How many calls may run at once without passing `maxConcurrentAgents`. */
export function concurrencyFor(calls: readonly Call[], { claudeCode }: Settings): number {
  return Math.floor(claudeCode.maxConcurrentAgents / Math.max(1, ...calls.map(({ agents }) => agents.length)));
}

/** Returns a call's time limit, or 0 for none. Agents work side by side, so the slowest one's total sets it. */
export function timeoutSecondsFor(agents: Call['agents'], settings: Settings): number {
  const { timeoutPerRule = settings.timeout, invocationTimeout } = settings.claudeCode;
  const limitOf = ({ rule }: TriggeredRule): number => (rule.timeout ?? timeoutPerRule) || Infinity;
  const longest = Math.max(...agents.map((rules) => rules.reduce((sum, rule) => sum + limitOf(rule), 0)));
  return Number.isFinite(longest) ? longest + invocationTimeout + settings.addtlOverheadTimeout : 0;
}
