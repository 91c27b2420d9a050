import type { Io } from '../../model/io.ts';
import type { Project } from '../project.ts';
import { differ } from '../scope/diff.ts';
import type { Triggered, Triggers } from '../scope/triggers.ts';
import type { Brief } from './prompt.ts';
import type { Judgement } from './verdict.ts';

export interface JudgeRequest {
  readonly project: Project;
  readonly io: Io;
  /** The rules that need a verdict now. */
  readonly rules: readonly Triggered[];
  readonly briefFor: (rules: readonly Triggered[]) => Promise<Brief>;
}

/** By rule id. */
export type Judgements = ReadonlyMap<string, Judgement>;

export async function briefing({ git }: Project, { base, changes }: Triggers): Promise<JudgeRequest['briefFor']> {
  const diffOf = await differ(git, base.sha);
  return async (rules) => {
    const files = new Set(rules.flatMap((triggered) => triggered.changes.map(({ file }) => file)));
    return { rules, changes, diff: await diffOf([...files]) };
  };
}
