import * as z from 'zod/mini';

import { plural, splitLines } from '../../lib/text.ts';

const [QUOTE, COLON, BACKSLASH] = ['"', ':', '\\'].map((character) => character.charCodeAt(0));

/** Counts the keys in valid JSON, where each colon outside a string follows a key. */
function keysInText(text: string): number {
  let count = 0;
  for (let at = 0; at < text.length; at += 1) {
    const code = text.charCodeAt(at);
    if (code === COLON) count += 1;
    if (code !== QUOTE) continue;
    for (at += 1; text.charCodeAt(at) !== QUOTE; at += 1) if (text.charCodeAt(at) === BACKSLASH) at += 1;
  }
  return count;
}

function keysInValue(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  const children: unknown[] = Array.isArray(value) ? value : Object.values(value);
  let count = Array.isArray(value) ? 0 : children.length;
  for (const child of children) count += keysInValue(child);
  return count;
}

/** Whether an object repeats several keys. A tool may repeat one, when it flattens two structures that share it. */
function hasJoinedRecords(text: string): boolean {
  const open: string[][] = [];
  for (const [token, key] of text.matchAll(/[{}]|("[^"\\]*(?:\\.[^"\\]*)*")\s*:|"[^"\\]*(?:\\.[^"\\]*)*"/g)) {
    if (key !== undefined) open.at(-1)?.push(key);
    if (token === '{') open.push([]);
    const keys = token === '}' ? open.pop() : undefined;
    if (keys && keys.length - new Set(keys).size > 1) return true;
  }
  return false;
}

/** A tool's JSON, in the shape that its parser relies on. Anything else throws, which fails the check. */
export function parseJson<Shape extends z.ZodMiniType>(text: string, shape: Shape): z.infer<Shape> {
  const value: unknown = JSON.parse(text);
  // Output that lost a piece can still be valid JSON, with two records joined so that the second overwrites the first.
  if (keysInText(text) !== keysInValue(value) && hasJoinedRecords(text)) throw new Error('two records run together');
  const result = z.safeParse(shape, value);
  if (result.success) return result.data;
  throw new Error(`unexpected value at "${result.error.issues[0]?.path.join('.')}"`);
}

export function nonBlankLines(text: string): string[] {
  return splitLines(text).filter((line) => line.trim() !== '');
}

/** The lines of a report that ends each one. Throws if it stops in the middle of a line. */
export function wholeLines(text: string): string[] {
  if (text !== '' && !text.endsWith('\n')) throw new Error('it stops in the middle of a line');
  return splitLines(text).slice(0, -1);
}

/** Why a report is incomplete, when it lists less than the tool's own count. */
export function shortfall(tool: string, counted: number, listed: number): string | undefined {
  return listed < counted ? `${tool} counts ${plural(counted, 'finding')}, but its report lists ${listed}` : undefined;
}

export const sumOf = (counts: readonly number[]): number => counts.reduce((sum, count) => sum + count, 0);

/** Parses output that has one JSON value on each line. */
export function parseJsonLines<Shape extends z.ZodMiniType>(text: string, shape: Shape): z.infer<Shape>[] {
  return nonBlankLines(text).map((line) => parseJson(line, shape));
}

/** Replaces each number with `N`, since those in a message about size or complexity change with every edit. */
export function withoutNumbers(message: string): string {
  return message.replaceAll(/\d+(\.\d+)?/g, 'N');
}
