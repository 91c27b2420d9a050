import type { DispatchShape } from '../choices.ts';
import type { Rule } from '../rules/rule.ts';
import type { Triggered } from '../scope/triggers.ts';
import type { Settings } from '../settings.ts';

/** One start of the client. */
export interface Call {
  readonly model: string;
  /** The rules of each agent that judges. With more than one, they are subagents of a lead. */
  readonly agents: readonly (readonly Triggered[])[];
}

export function modelOf(rule: Rule, { claudeCode }: Settings): string {
  return rule.model ?? claudeCode.defaultModel;
}

function teamsOf<Member>(members: readonly Member[], size: number): Member[][] {
  return [...Map.groupBy(members, (_, index) => Math.floor(index / size)).values()];
}

/** Shares rules among calls. A call has one model, and a group always has an agent to itself. */
export function planCalls(rules: readonly Triggered[], settings: Settings, shape: DispatchShape): Call[] {
  const byModel = Map.groupBy(rules, ({ rule }) => modelOf(rule, settings));
  return [...byModel].flatMap(([model, alike]) => {
    const agentOf = ({ rule }: Triggered): unknown => rule.group ?? (shape === 'one-to-many-single' ? undefined : rule);
    const agents = [...Map.groupBy(alike, agentOf).values()];
    const size = shape === 'one-to-many-teams' ? settings.claudeCode.maxConcurrentAgents : 1;
    return teamsOf(agents, size).map((team) => ({ model, agents: team }));
  });
}

/** How many calls may run at once without passing `maxConcurrentAgents`. */
export function widthFor(calls: readonly Call[], { claudeCode }: Settings): number {
  return Math.floor(claudeCode.maxConcurrentAgents / Math.max(1, ...calls.map(({ agents }) => agents.length)));
}

/** An agent takes its rules in turn, and agents work side by side. 0 is no limit. */
export function secondsFor(agents: Call['agents'], settings: Settings): number {
  const limitOf = ({ rule }: Triggered): number => (rule.timeout ?? settings.timeout) || Infinity;
  const longest = Math.max(...agents.map((rules) => rules.reduce((sum, rule) => sum + limitOf(rule), 0)));
  return Number.isFinite(longest) ? longest : 0;
}
