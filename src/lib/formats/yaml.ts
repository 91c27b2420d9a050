import { parse, YAMLError } from 'yaml';

import { messageOf, UserError } from '../../model/errors.ts';
import { readText } from '../fs/files.ts';

/** `name` is the file named in an error; `firstLine` is where the text starts in it, as for frontmatter. */
export function parseYaml(text: string, name: string, firstLine: number = 1): unknown {
  try {
    return parse(text, { logLevel: 'error' });
  } catch (error) {
    const line = (error instanceof YAMLError ? (error.linePos?.[0].line ?? 1) : 1) + firstLine - 1;
    const cause = messageOf(error).replace(/ at line \d+[^]*/, '');
    throw new UserError(`${name}:${line}: invalid YAML (${cause}). Fix the syntax there.`);
  }
}

/** `undefined` when the file does not exist. */
export function readYaml(file: string): unknown {
  const text = readText(file);
  return text === undefined ? undefined : parseYaml(text, file);
}
