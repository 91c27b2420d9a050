import type { Io } from '../../model/io.ts';
import type { Project } from '../project.ts';
import { createDiffer } from '../scope/diff.ts';
import type { TriggeredRule, Triggers } from '../scope/triggers.ts';
import type { Brief } from './prompt.ts';
import type { Judgement } from './verdict.ts';

export interface JudgeRequest {
  readonly project: Project;
  readonly io: Io;
  /** The rules that need a verdict now. */
  readonly rules: readonly TriggeredRule[];
  readonly briefFor: (rules: readonly TriggeredRule[]) => Promise<Brief>;
}

/** Each rule's judgement, keyed by rule id. */
export type Judgements = ReadonlyMap<string, Judgement>;

export async function createBriefBuilder(
  { git }: Project,
  { base, changes }: Triggers,
): Promise<JudgeRequest['briefFor']> {
  const diffOf = await createDiffer(git, base.sha);
  return async (rules) => {
    const files = new Set(rules.flatMap((triggered) => triggered.changes.map(({ file }) => file)));
    return { rules, changes, diff: await diffOf([...files]) };
  };
}
