import { isRecord, stringsIn } from '../../lib/unknown.ts';
import { UserError } from '../../model/errors.ts';
import type { SettingValue } from '../../tools/facets.ts';

/** One value of a config, or one item of a list in it. */
export interface Setting {
  /** The dotted keys that lead to it. */
  readonly key: string;
  /** The files or modules that an override limits it to; empty for all. */
  readonly scope: string;
  readonly value: SettingValue;
  /** The config file that holds it. */
  readonly file: string;
}

const MAX_SETTINGS = 200_000;

/** The keys by which an item of a list of overrides says where it applies. */
const SCOPE_KEYS = ['files', 'includes', 'filename', 'module', 'path', 'from', 'name'];

/** Matches a rule whose option is a limit, even where the config computes that number. */
const MEASURING_RULE = /[./](max-[a-z-]+|[a-z-]*complexity)$/;

/**
 * Splits a rule written as `[level, …options]` or `{ level, …options }`, so that both flatten as a plain level does.
 * Returns `undefined` for any other value.
 */
function splitRule(key: string, value: unknown): [key: string, value: unknown][] | undefined {
  if (!/(^|\.)(rules|lints)\./.test(key)) return undefined;
  if (isRecord(value) && 'level' in value) {
    const { level, priority: _, ...options } = value;
    return [
      [key, level],
      [key, options],
    ];
  }
  if (!Array.isArray(value) || !/^([012]|off|warn|error|allow|deny)$/.test(String(value[0]))) return undefined;
  const isLimit = (item: unknown): boolean => typeof item === 'number' || MEASURING_RULE.test(key);
  return value.map((item, index) => {
    if (index === 0 || isRecord(item)) return [key, item];
    // An option without a name gets one that the classifiers know.
    return [`${key}.${isLimit(item) ? 'max' : 'mode'}`, item];
  });
}

/** Turns a parsed config into a flat list of settings, so that two versions can be compared key by key. */
export function flatten(document: unknown, file: string): Setting[] {
  const settings: Setting[] = [];
  const visitItem = (item: unknown, key: string, scope: string): void => {
    const scopeKey = isRecord(item) && Object.keys(item).length > 1 && SCOPE_KEYS.find((name) => name in item);
    const isOverride = key !== '' || /\.[cm]?[jt]s$/.test(file);
    if (!isRecord(item) || !scopeKey || !isOverride || (key === '' && scopeKey === 'name')) {
      visit(item, key, scope);
      return;
    }
    const { [scopeKey]: where, ...rest } = item;
    // Each glob gets its own copy, so that a wider override adds settings and a narrower one drops them.
    for (const glob of stringsIn(where)) visit(rest, key, glob);
  };
  const visit = (value: unknown, key: string, scope: string): void => {
    const rule = splitRule(key, value);
    if (rule) for (const [partKey, part] of rule) visit(part, partKey, scope);
    else if (Array.isArray(value)) for (const item of value) visitItem(item, key, scope);
    else if (isRecord(value)) {
      for (const [name, inner] of Object.entries(value)) visit(inner, key === '' ? name : `${key}.${name}`, scope);
    } else if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean') {
      settings.push({ key, scope, value, file });
      if (settings.length <= MAX_SETTINGS) return;
      throw new UserError(`${file} holds more than ${MAX_SETTINGS} settings, which is the limit. Make it smaller.`);
    }
  };
  visit(document, '', '');
  return settings;
}
