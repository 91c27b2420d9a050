import { parse, type ParseError, printParseErrorCode } from 'jsonc-parser';

import { UserError } from '../../model/errors.ts';
import { readText } from '../fs/files.ts';
import { withoutBom } from '../text.ts';

function describeSyntaxError(text: string, { error, offset }: ParseError): string {
  const before = text.slice(0, offset).split('\n');
  const position = `${before.length}:${(before.at(-1)?.length ?? 0) + 1}`;
  if (text.includes('\0')) return '1:1: the file is not UTF-8. Save it as UTF-8.';
  if (/^<{7} /m.test(text)) return `${position}: the file holds merge-conflict markers. Resolve the conflict.`;
  const cause = printParseErrorCode(error).replaceAll(/(?<=[a-z])(?=[A-Z])/g, ' ');
  return `${position}: invalid JSON (${cause.toLowerCase()}). Fix the syntax there.`;
}

/** Parses JSON as people write it, with comments and trailing commas. `name` is the file named in an error. */
export function parseJsonc(text: string, name: string): unknown {
  const errors: ParseError[] = [];
  const body = withoutBom(text);
  let value: unknown;
  try {
    value = parse(body, errors, { allowTrailingComma: true });
  } catch (error) {
    if (error instanceof RangeError) throw new UserError(`${name}: the JSON is nested too deeply. Flatten it.`);
    throw error;
  }
  if (errors[0]) throw new UserError(`${name}:${describeSyntaxError(body, errors[0])}`);
  return value;
}

/** `undefined` when the file does not exist. */
export function readJsonc(file: string, limit?: number): unknown {
  const text = readText(file, limit);
  return text === undefined ? undefined : parseJsonc(text, file);
}
