import { parse, TomlError } from 'smol-toml';

import { UserError } from '../../model/errors.ts';
import { DISK, type FileSource } from '../fs/file-source.ts';
import { withoutBom } from '../text.ts';

/** `name` is the file named in an error. */
export function parseToml(text: string, name: string): Record<string, unknown> {
  if (text.includes('\0')) throw new UserError(`${name}:1:1: the file is not UTF-8. Save it as UTF-8.`);
  try {
    return parse(withoutBom(text));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new UserError(
      `${name}:${error.line}:${error.column}: ${error.message.split('\n')[0]}. Fix the syntax there.`,
    );
  }
}

/** `undefined` when the file does not exist. */
export function readToml(file: string, source: FileSource = DISK): Record<string, unknown> | undefined {
  const text = source.readText(file);
  return text === undefined ? undefined : parseToml(text, file);
}

/** Like `readToml`, but a broken file reads as absent, so that the program which owns it can report the fault. */
export function tryReadToml(file: string, source: FileSource = DISK): Record<string, unknown> | undefined {
  try {
    return readToml(file, source);
  } catch {
    return undefined;
  }
}
