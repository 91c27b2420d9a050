import * as z from 'zod';

/** What a judge looked at, as files or directories from the project root. A pass holds only while they stay the same. */
export interface JudgeEvidence {
  readonly read: readonly string[];
  /** It saw only the names of the files in these. */
  readonly listed: readonly string[];
}

/** The evidence for a verdict, with a digest of the files as they then were. */
export interface Grounds extends JudgeEvidence {
  readonly digest: string;
}

export const GroundsSchema: z.ZodType<Grounds | undefined> = z
  .object({ read: z.array(z.string()), listed: z.array(z.string()), digest: z.string() })
  .optional();
