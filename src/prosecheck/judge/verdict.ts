import path from 'node:path';

import * as z from 'zod';

import { isInside } from '../../lib/fs/paths.ts';
import { valueAt } from '../../lib/unknown.ts';
import type { JudgeEvidence } from '../scope/grounds.ts';

/** The statuses, ordered from best to worst. */
const STATUSES = ['pass', 'warn', 'fail'] as const;

const WrittenComment = z.object({
  message: z.string().min(1),
  file: z.string().nullish().describe('From the project root.'),
  line: z.int().nullish(),
});

const Answer = z.object({
  ruleId: z.string(),
  status: z.enum(STATUSES),
  headline: z.string().describe('The reason, in one sentence.'),
  comments: z.array(WrittenComment).optional().describe('One for each violation.'),
});

export interface RuleComment {
  readonly message: string;
  /** The path is relative to the project root. */
  readonly file: string | null;
  readonly line: number | null;
}

export interface RuleVerdict {
  readonly status: 'pass' | 'warn' | 'fail';
  readonly headline: string;
  readonly comments: readonly RuleComment[];
  /** Absent when the judge could not be watched. */
  readonly evidence?: JudgeEvidence;
}

/** Why a rule got no verdict. */
export interface MissingVerdict {
  readonly kind: 'skipped' | 'malformed' | 'missing-client' | 'auth' | 'rate-limit' | 'api' | 'timeout' | 'client';
  readonly message: string;
}

/** What came of judging one rule: a verdict, or the reason that there is none. */
export type Judgement = RuleVerdict | MissingVerdict;

export const isVerdict = (judgement: Judgement): judgement is RuleVerdict => 'status' in judgement;

/**
 * Whether the model answered, but not usefully, so that a retry may help. Other problems lie in the setup or the API.
 */
export const isModelsFault = ({ kind }: MissingVerdict): boolean => kind === 'skipped' || kind === 'malformed';

/** The shape that the client makes its model answer in. The client takes only draft 7. */
export function answerSchema(): object {
  return z.toJSONSchema(z.object({ results: z.array(Answer) }), { target: 'draft-7', io: 'input' });
}

function commentFrom({ message, file, line }: z.infer<typeof WrittenComment>, root: string): RuleComment {
  const absolute = path.resolve(root, file ?? '.');
  if (absolute === root || !isInside(root, absolute)) return { message, file: null, line: null };
  return { message, file: path.relative(root, absolute), line: line && line > 0 ? line : null };
}

/** Picks one rule's judgement out of the model's answers. If the rule has several, the worst one counts. */
export function judgementOf(ruleId: string, answers: readonly unknown[], root: string): Judgement {
  const parsed = Answer.array().safeParse(answers.filter((answer) => valueAt(answer, 'ruleId') === ruleId));
  if (!parsed.success) {
    const field = parsed.error.issues[0]?.path.slice(1).join('.');
    return { kind: 'malformed', message: `The answer was malformed: "${field}" is missing or not valid.` };
  }
  const [worst] = parsed.data.toSorted((a, b) => STATUSES.indexOf(b.status) - STATUSES.indexOf(a.status));
  if (!worst) return { kind: 'skipped', message: 'The agent skipped this rule: its answer has no verdict on it.' };
  const comments = (worst.comments ?? []).map((comment) => commentFrom(comment, root));
  return { status: worst.status, headline: worst.headline, comments };
}
