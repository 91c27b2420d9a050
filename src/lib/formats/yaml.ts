import { parse, YAMLError } from 'yaml';

import { messageOf, UserError } from '../../model/errors.ts';
import { DISK, type FileSource } from '../fs/file-source.ts';

/** What the user reads of a fault that the YAML parser found. */
export function yamlError(error: unknown, name: string, firstLine: number = 1): UserError {
  const line = (error instanceof YAMLError ? (error.linePos?.[0].line ?? 1) : 1) + firstLine - 1;
  const cause = messageOf(error).replace(/ at line \d+[^]*/, '');
  return new UserError(`${name}:${line}: invalid YAML (${cause}). Fix the syntax there.`);
}

/** `name` is the file named in an error; `firstLine` is where the text starts in it, as for frontmatter. */
export function parseYaml(text: string, name: string, firstLine: number = 1): unknown {
  try {
    return parse(text, { logLevel: 'error' });
  } catch (error) {
    throw yamlError(error, name, firstLine);
  }
}

/** `undefined` when the file does not exist. */
export function readYaml(file: string, source: FileSource = DISK): unknown {
  const text = source.readText(file);
  return text === undefined ? undefined : parseYaml(text, file);
}
