import * as z from 'zod/mini';

import { splitLines } from '../../lib/text.ts';

/** A tool's JSON, in the shape that its parser relies on. Anything else throws, which fails the check. */
export function parseJson<Shape extends z.ZodMiniType>(text: string, shape: Shape): z.infer<Shape> {
  const result = z.safeParse(shape, JSON.parse(text));
  if (result.success) return result.data;
  throw new Error(`unexpected value at "${result.error.issues[0]?.path.join('.')}"`);
}

export function nonBlankLines(text: string): string[] {
  return splitLines(text).filter((line) => line.trim() !== '');
}

/** One JSON value a line. */
export function parseJsonLines<Shape extends z.ZodMiniType>(text: string, shape: Shape): z.infer<Shape>[] {
  return nonBlankLines(text).map((line) => parseJson(line, shape));
}

/** For a message about size or complexity, whose numbers change with every edit. */
export function withoutNumbers(message: string): string {
  return message.replaceAll(/\d+(\.\d+)?/g, 'N');
}
