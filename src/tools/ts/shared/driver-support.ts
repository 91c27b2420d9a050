// A driver is the code that we add to a test runner. It keeps reusable test files from running, and reports the others.
import fs from 'node:fs';
import { pathToFileURL } from 'node:url';

import type { Probe, ReusableUnit, UnitResult } from '../../../model/observation.ts';

/** Maps each test file that need not run to the data that was stored with it, or to `null` if it is only left out. */
export function readReusable(probe: Probe): Map<string, string | null> {
  const { reusable } = probe.settings;
  const text = reusable === undefined ? '' : probe.quietly(() => fs.readFileSync(reusable, 'utf8'));
  return new Map(text.split('\n').flatMap((line): ReusableUnit[] => (line === '' ? [] : [JSON.parse(line)])));
}

export function reportResult(probe: Probe, result: UnitResult): void {
  probe.record('result', JSON.stringify(result), probe.scope);
}

/** JSON never holds a raw control character, so these can stand for the checkout in it. */
function spellingsOf({ settings: { top } }: Probe): [spelling: string, mark: string][] {
  return [
    [`${pathToFileURL(top).href}/`, '\u0001'],
    [JSON.stringify(`${top}/`).slice(1, -1), '\u0002'],
  ];
}

/** The JSON of a value, without the checkout's path. */
export function toPortable(probe: Probe, value: unknown): string {
  return spellingsOf(probe).reduce((text, [spelling, mark]) => text.replaceAll(spelling, mark), JSON.stringify(value));
}

export function fromPortable(probe: Probe, data: string): string {
  return spellingsOf(probe).reduce((text, [spelling, mark]) => text.replaceAll(mark, () => spelling), data);
}

/** Replaces a method, and gives the replacement the original bound to its object. Returns whether there was one. */
export function wrapMethod<Args extends unknown[], Result>(
  owner: object | undefined,
  name: string,
  replacement: (original: (...args: Args) => Result, ...args: Args) => Result,
): boolean {
  const original: unknown = owner && Reflect.get(owner, name);
  if (!owner || typeof original !== 'function') return false;
  return Reflect.set(owner, name, function (this: unknown, ...args: Args): Result {
    return replacement((...given) => Reflect.apply(original, this, given), ...args);
  });
}
