/**
 * How a rule is enforced: by `prosecheck lint`, by a reminder every few tool calls, or by a reminder when a model finds
 * that the agent's recent work breaks it.
 */
export const MODES = ['independent', 'reminderTimed', 'reminderPrompt'] as const;
export type Mode = (typeof MODES)[number];

/** How rules are shared out: a subagent for each rule, a call for each rule, or one agent for all. */
export const DISPATCH_SHAPES = ['one-to-many-teams', 'one-to-one', 'one-to-many-single'] as const;
export type DispatchShape = (typeof DISPATCH_SHAPES)[number];

export const FORMATS = ['stylish', 'json', 'sarif'] as const;
export type Format = (typeof FORMATS)[number];

export const JUDGES = ['claude-code', 'user-prompt'] as const;
export type JudgeName = (typeof JUDGES)[number];
