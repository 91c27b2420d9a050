import type { WeakeningKind } from '../../../model/weakening.ts';
import type { SettingEdit, SettingWeakening } from '../../facets.ts';

/** The last part of a key. Python's tools take `_` for `-`. */
export const nameOf = ({ key }: SettingEdit): string => key.replace(/.*\./, '').replaceAll('_', '-');

export function weakerIf(isWeaker: boolean, kind: WeakeningKind, { before, after }: SettingEdit): SettingWeakening[] {
  const [was, now] = [before.join(', '), after.join(', ')];
  const set = before.length === 0 ? `was set to ${now}` : `went from ${was} to ${now}`;
  return isWeaker ? [{ kind, change: after.length === 0 ? `was ${was}, and is gone` : set }] : [];
}

export const gained = ({ before, after }: SettingEdit): boolean => after.some((value) => !before.includes(value));
export const lost = ({ before, after }: SettingEdit): boolean => before.some((value) => !after.includes(value));

/** For a list that means everything until it is set. */
export const narrows = (edit: SettingEdit): boolean =>
  edit.after.length > 0 && (edit.before.length === 0 || lost(edit));

export const isOn = (values: SettingEdit['after']): boolean => /^(true|y|yes|on|1)$/i.test(String(values.at(-1)));
