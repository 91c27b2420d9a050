import path from 'node:path';

import { parse, type Tags } from 'yaml';

import { yamlError } from '../../../lib/formats/yaml.ts';
import { withoutBom } from '../../../lib/text.ts';
import { isRecord } from '../../../lib/unknown.ts';
import { UserError } from '../../../model/errors.ts';
import type { TaskSource } from '../../task.ts';

const MAX_BYTES = 2 * 1024 * 1024;
const MAX_WORK = 20_000_000;

/** A path from the project root, or `undefined` if `relative` leaves the project or is not known. */
export function projectPath(directory: string, relative: string): string | undefined {
  const joined = path.posix.join(directory, relative).replace(/\/$/, '');
  return /^[/~]|\$/.test(relative) || /^\.\.(\/|$)/.test(joined) ? undefined : joined;
}

export function hasFile(file: string, { root, source }: TaskSource): boolean {
  return source.isFile(path.join(root, file));
}

/** The text of a file, with plain line endings. */
export function textOf(file: string, { root, source }: TaskSource): string {
  const text = source.readText(path.join(root, file), MAX_BYTES) ?? '';
  if (text.includes('\0')) throw new UserError(`${file}: the file is not UTF-8. Save it as UTF-8.`);
  return withoutBom(text).replaceAll('\r\n', '\n');
}

/** A YAML file that holds a mapping, with its merge keys applied. An empty file is an empty mapping. */
export function mappingOf(file: string, project: TaskSource): Record<string, unknown> {
  return parseMapping(textOf(file, project), file);
}

export function parseMapping(text: string, file: string, customTags: Tags = []): Record<string, unknown> {
  let value: unknown;
  try {
    value = parse(text, { logLevel: 'error', merge: true, uniqueKeys: false, maxAliasCount: 2000, customTags }) ?? {};
    // This throws for an alias that contains itself.
    JSON.stringify(value);
  } catch (error) {
    throw yamlError(error, file);
  }
  if (!isRecord(value)) throw new UserError(`${file}: expected keys and values at the top. Fix the syntax there.`);
  return value;
}

/** Counts one step of work, and the characters that it made. */
export type Spend = (characters?: number) => void;

/** Stops the reading of a file whose variables or includes multiply without end. */
export function workLimit(file: string): Spend {
  let work = 0;
  return (characters = 0) => {
    work += characters + 50;
    if (work > MAX_WORK) throw new UserError(`${file}: it expands to too much text. Add its checks by hand.`);
  };
}
