import { isRecord } from './unknown.ts';

/** Objects merge by key; lists and scalars in `over` replace those in `base`. */
export function deepMerge(base: unknown, over: unknown): unknown {
  if (!isRecord(base) || !isRecord(over)) return over === undefined ? base : over;
  const keys = new Set([...Object.keys(base), ...Object.keys(over)]);
  const own = (from: Record<string, unknown>, key: string): unknown =>
    Object.hasOwn(from, key) ? from[key] : undefined;
  return Object.fromEntries([...keys].map((key) => [key, deepMerge(own(base, key), own(over, key))]));
}
