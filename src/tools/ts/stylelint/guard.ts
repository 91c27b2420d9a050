import { isRecord } from '../../../lib/unknown.ts';
import type { GuardPolicy, SettingEdit, SettingValue, SettingWeakening } from '../../facets.ts';
import { parseConfig } from '../../shared/config-reader.ts';
import { SUPPRESSIONS_FILE } from './adapter.ts';

/** `null` turns a rule off, but `guard` compares no nulls. A config that is code already gives it as this word. */
function spellNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(spellNulls);
  if (!isRecord(value)) return value === null ? 'null' : value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, spellNulls(inner)]));
}

const parseKeepingNulls = (text: string, file: string): unknown => spellNulls(parseConfig(text, file));

const isOff = ([first]: readonly SettingValue[]): boolean => /^(null|undefined|false)$/.test(String(first ?? ''));
const weakerIf = (isWeaker: boolean, change: string): SettingWeakening[] =>
  isWeaker ? [{ kind: 'rule', change }] : [];

function missingFrom(
  others: readonly SettingValue[],
  values: readonly SettingValue[],
  verb: string,
): SettingWeakening[] {
  return values.flatMap((value) => weakerIf(!others.includes(value), `${verb} "${value}"`));
}

/** A limit is a number, or a specificity such as `0,3,0`. */
function exceeds(one: SettingValue | undefined, other: SettingValue | undefined): boolean {
  return String(one).localeCompare(String(other), 'en', { numeric: true }) > 0;
}

/** A rule's value is its main option, not a level: `0` and `"none"` are strict. */
function mainOption(rule: string, { before, after }: SettingEdit): SettingWeakening[] {
  if (isOff(before)) return [];
  // A rule that the config did not name may come from a preset.
  if (isOff(after)) return weakerIf(true, 'was turned off');
  if (before.length === 0) return [];
  if (after.length === 0) return weakerIf(true, `was ${before.join(', ')}, and is gone`);
  if (rule.endsWith('-allowed-list')) return missingFrom(before, after, 'now holds');
  if (/-(disallowed|required)-list$/.test(rule)) return missingFrom(after, before, 'lost');
  const [was, now] = [before.at(-1), after.at(-1)];
  const change = `went from ${was} to ${now}`;
  const isLooser = /(^|[-/])max-/.test(rule) ? exceeds(now, was) : rule.includes('-min-') && exceeds(was, now);
  // Two patterns cannot be compared.
  return isLooser ? [{ kind: 'threshold', change }] : weakerIf(rule.endsWith('-pattern'), change);
}

function classifyRule(rule: string, option: string | undefined, edit: SettingEdit): SettingWeakening[] | undefined {
  if (option === undefined) return mainOption(rule, edit);
  if (/^(message|url|disableFix)$/.test(option)) return [];
  if (option === 'severity') {
    // Without it the rule has the default severity, which may be a warning.
    const isLower = edit.after.includes('warning') || edit.before.includes('error');
    return weakerIf(isLower, edit.after.length > 0 ? `was set to ${edit.after.join()}` : 'was error, and is gone');
  }
  // Such a list may be a table, with a list for each property.
  return rule.endsWith('-list') && !/^(ignore|except|report)/.test(option) ? mainOption(rule, edit) : undefined;
}

/** The value of each key under which it reports less. */
const LAX_VALUES = new Map<string, SettingValue>([
  ['defaultSeverity', 'warning'],
  ['fix', true],
  ['quiet', true],
  ['validate', false],
]);

function classify(edit: SettingEdit): SettingWeakening[] | undefined {
  const key = edit.key.replace(/^(overrides\.)+/, '');
  const [, rule, option] = /^rules\.([^.]+)(?:\.(.+))?$/.exec(key) ?? [];
  if (rule !== undefined) return classifyRule(rule, option, edit);
  const [was, now] = [edit.before.at(-1), edit.after.at(-1)];
  if (key === 'ignoreDisables') return weakerIf(was === true, 'was turned off');
  // It renames the comments that silence a rule, so new ones would go unseen.
  if (key === 'configurationComment') return weakerIf(now !== undefined, `was set to ${now}`);
  return LAX_VALUES.has(key) ? weakerIf(now === LAX_VALUES.get(key), `was set to ${now}`) : undefined;
}

export const stylelintGuard: GuardPolicy = {
  parsers: {
    '*': parseKeepingNulls,
    [SUPPRESSIONS_FILE]: (text, file) => ({ ignore: parseConfig(text, file) }),
  },
  classify,
};
