import * as z from 'zod';

import { validate } from '../../config/validate.ts';
import { parseYaml } from '../../lib/formats/yaml.ts';
import { isRecord } from '../../lib/unknown.ts';
import { UserError } from '../../model/errors.ts';
import { MODES } from '../choices.ts';

const text = z.string().min(1);
const count = z.int().min(1);
const listOf = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(item).min(1));

export const Frontmatter = z.strictObject({
  modes: listOf(z.enum(MODES)).default(['independent']),
  model: text.optional(),
  timeout: z.number().min(0).optional(),
  group: text.optional(),
  inclusions: listOf(text).optional(),
  reminderTimedFrequency: count.default(10),
  reminderPromptFrequency: count.default(10),
  reminderPromptHistory: count.default(10),
  reminderPromptTemplate: text.optional(),
});

export type Frontmatter = z.infer<typeof Frontmatter>;

const FRONTMATTER_KEYS: readonly string[] = Object.keys(Frontmatter.shape);

/** The YAML parser takes quadratic time over many keys. */
const MAX_BLOCK_BYTES = 64 * 1024;

/** YAML between two `---` lines. */
export interface YamlBlock {
  readonly lines: readonly string[];
  /** The line number of the opening `---`. */
  readonly line: number;
}

/** Returns the keys that a block sets. With `allowsOtherKeys`, unknown keys are skipped as meant for other tools. */
export function readFrontmatter(
  block: YamlBlock | undefined,
  source: string,
  allowsOtherKeys: boolean = false,
): object {
  if (!block) return {};
  const yaml = block.lines.join('\n');
  if (Buffer.byteLength(yaml) > MAX_BLOCK_BYTES)
    throw new UserError(`${source}:${block.line}: this frontmatter is larger than the limit of 64 kB. Shorten it.`);
  const value = parseYaml(yaml, source, block.line + 1) ?? {};
  if (!isRecord(value)) {
    throw new UserError(
      `${source}:${block.line}: frontmatter must be "key: value" lines. For a horizontal line here, write *** instead.`,
    );
  }
  const entries = Object.entries(value).filter(([key]) => !allowsOtherKeys || FRONTMATTER_KEYS.includes(key));
  // Each key is validated alone, so that an error can name its line.
  for (const [key, setting] of entries) {
    const index = block.lines.findIndex((line) => line.trimStart().startsWith(`${key}:`));
    validate(Frontmatter, { [key]: setting }, `${source}:${block.line + 1 + index}`);
  }
  return Object.fromEntries(entries);
}
