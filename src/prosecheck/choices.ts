export const MODES = ['independent', 'reminderTimed', 'reminderPrompt'] as const;
export type Mode = (typeof MODES)[number];

export const SHAPES = ['one-to-many-teams', 'one-to-one', 'one-to-many-single'] as const;
export type DispatchShape = (typeof SHAPES)[number];

export const FORMATS = ['stylish', 'json', 'sarif'] as const;
export type Format = (typeof FORMATS)[number];

export const JUDGES = ['claude-code', 'user-prompt'] as const;
export type JudgeName = (typeof JUDGES)[number];
