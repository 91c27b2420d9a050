import { withoutBom } from './text.ts';

/** Narrowing for parsed JSON, TOML and YAML, light enough for paths that must not load zod. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value at a path of keys, or `undefined`. */
export function valueAt(value: unknown, ...keys: readonly string[]): unknown {
  return keys.reduce(
    (parent, key) => (isRecord(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined),
    value,
  );
}

export function stringAt(value: unknown, ...keys: readonly string[]): string | undefined {
  const found = valueAt(value, ...keys);
  return typeof found === 'string' ? found : undefined;
}

/** The strings in a value that is a string or a list. */
export function stringsIn(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === 'string');
}

/** `undefined` for text that is not JSON. */
export function parsedJson(text: string): unknown {
  try {
    return JSON.parse(withoutBom(text));
  } catch {
    return undefined;
  }
}

/** Lists every key with its value. Inherited keys count, since a `__proto__` key in JSON can hide some there. */
export function entriesAtAnyDepth(value: unknown, seen: Set<unknown> = new Set()): [key: string, value: unknown][] {
  if (typeof value !== 'object' || value === null || seen.has(value)) return [];
  seen.add(value);
  const entries: [string, unknown][] = [];
  for (const key in value) entries.push([key, Reflect.get(value, key)]);
  return entries.flatMap((entry) => [entry, ...entriesAtAnyDepth(entry[1], seen)]);
}
