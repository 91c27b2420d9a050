import * as z from 'zod';

/** One of a template's files, as it was rendered. A binary file has a hash in place of its text. */
const Layer = z.object({
  text: z.string().optional(),
  sha256: z.string().optional(),
  /** The file replaces the shape's file, and is not merged into it. */
  replaces: z.literal(true).optional(),
});

/** What the project's manifest holds of its template. */
export const TemplateRecord = z.object({
  /** A git URL, or a path from the project root. */
  source: z.string(),
  ref: z.string().optional(),
  /** A plain directory has no commit. */
  commit: z.string().optional(),
  answers: z.record(z.string(), z.union([z.string(), z.boolean()])),
  files: z.record(z.string(), Layer),
});

export type TemplateRecord = z.infer<typeof TemplateRecord>;
export type Layer = z.infer<typeof Layer>;
