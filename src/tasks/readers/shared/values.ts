import { split } from 'shlex';

import { isRecord } from '../../../lib/unknown.ts';
import { messageOf, UserError } from '../../../model/errors.ts';

/** The shell variable that stands for a value that cannot be known. */
export function unknownValue(name: string): string {
  const identifier = name.replaceAll(/\W+/g, '_').replaceAll(/^[\d_]+|_$/g, '');
  return `\${${identifier.slice(0, 60) || 'unknown'}}`;
}

export function isKnown(text: string): boolean {
  return !text.includes('$');
}

export function recordOf(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return [value ?? []].flat();
}

/** A string, number or boolean as text. */
export function scalarText(value: unknown): string | undefined {
  return typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean' ? `${value}` : undefined;
}

export function textsOf(value: unknown): string[] {
  return listOf(value).flatMap((item) => scalarText(item) ?? []);
}

export function fieldsOf(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}

/** Splits a command as Python's `shlex` does. */
export function wordsOf(command: string, file: string): string[] {
  try {
    return split(command);
  } catch (error) {
    throw new UserError(`${file}: cannot split \`${command}\` into words (${messageOf(error)}). Fix its quotes.`);
  }
}

/** These only change how the output looks in CI, or say that it is CI. */
const CI_ONLY = /^(CI|TERM|COLUMNS|\w*COLORS?(_FORCE)?|GIT_(DEPTH|STRATEGY|SUBMODULE_\w+))$/;

/** The variables whose values are known, or `undefined` if there is none. */
export function knownEnv(variables: Readonly<Record<string, unknown>>): Record<string, string> | undefined {
  const entries = Object.entries(variables).flatMap(([name, value]): [string, string][] => {
    const text = scalarText(value);
    return text !== undefined && isKnown(text) && !CI_ONLY.test(name) ? [[name, text]] : [];
  });
  return entries.length === 0 ? undefined : Object.fromEntries(entries);
}

export function ignoringFailure(text: string): string {
  return /[;&|#\n]/.test(text) ? `(${text}\n) || true` : `${text} || true`;
}

/** Whether a shell's command line, such as `/usr/bin/env bash -e`, starts one that reads POSIX syntax. */
export function isPosixShell(command: string): boolean {
  return /(^|[\s/'"])(ba|da|z|k|a)?sh($|[\s'"])/.test(command);
}
