// Adds to a config the checks that it lacks. It changes no entry that the user wrote or edited, but to add a need.
import { isDeepStrictEqual } from 'node:util';

import type { CheckEntry } from '../../config/schema.ts';
import { declarationOf, unclaimedPaths } from '../../discovery/config.ts';
import type { Drift } from '../../discovery/drift.ts';
import { type FoundCheck, fullNameOf } from '../../discovery/found-check.ts';
import type { FoundTarget } from '../../discovery/layout.ts';
import { claimName, nameBeside, ownNameOf } from '../../discovery/naming.ts';
import { recordKeyOf } from '../../discovery/record.ts';
import { setJson } from '../../lib/formats/json-edit.ts';
import { stringAt, stringsIn, valueAt } from '../../lib/unknown.ts';
import { CONFIG_FILE } from '../../model/names.ts';
import { isSlot } from '../../model/slots.ts';
import type { ChosenCheck } from '../../plan/outline.ts';
import type { Draft } from '../../project/draft.ts';
import { targetName } from '../../project/propose-targets.ts';
import { addKeys } from '../merge/add-missing.ts';

/** Where a check is in the config. */
type Address = Pick<ChosenCheck, 'target' | 'key'>;

const keysOf = ({ target, key }: Address): string[] =>
  target === undefined ? ['checks', key] : ['targets', target, 'checks', key];
const programOf = (entry: unknown): string | undefined =>
  stringAt(entry) ?? stringAt(entry, 'use') ?? stringAt(entry, 'command');
const needsOf = (entry: unknown): string[] => stringsIn(valueAt(entry, 'needs'));

/** The targets that the config must gain. A config with none gains all of them, or else none. */
function newTargetsOf({ setup, outline, missing }: Drift, isFirst: boolean): FoundTarget[] {
  const declared = outline.project.targets;
  if (declared.length === 0) {
    const needsTargets =
      isFirst ||
      missing.some(({ target }) => target !== undefined && target !== setup.targets.find(({ root }) => root === '.'));
    return setup.hasTargets && needsTargets ? [...setup.targets] : [];
  }
  // A project that has only a tool's config was left out of the targets on purpose.
  const wanted = new Set(
    missing.flatMap(({ target, candidate }) => (target && (candidate || target.root !== target.top) ? target : [])),
  );
  return [...wanted].filter(
    (target) => !declared.some(({ pack, root }) => pack === target.pack && root === target.root),
  );
}

/** Edits the config, and returns the checks that it wrote, under the names that they got. */
export function extendConfig(draft: Draft, drift: Drift, files: readonly string[], isFirst: boolean): FoundCheck[] {
  const { setup, outline, record, missing, counterpartOf } = drift;
  const { config, project } = outline;
  const set = (keys: string[], value: unknown): void =>
    draft.edit(CONFIG_FILE, (text = '{}\n') => setJson(text, keys, value, CONFIG_FILE));
  const added = newTargetsOf(drift, isFirst);
  const takenTargets = new Set(project.targets.map(({ name }) => name));
  const targetNames = new Map(
    setup.targets.map((target) => [
      target,
      project.targets.find(({ pack, root }) => pack === target.pack && root === target.root)?.name,
    ]),
  );
  for (const target of added) {
    const name = takenTargets.has(target.name) ? targetName(target.pack, target.root, takenTargets) : target.name;
    takenTargets.add(name);
    targetNames.set(target, name);
    set(['targets', name], declarationOf(target));
  }
  const ignore = project.targets.length === 0 && added.length > 0 ? unclaimedPaths(setup, files) : [];
  if (ignore.length > 0) addKeys(draft, CONFIG_FILE, { unclaimed: { ignore } });

  const takenKeys = new Map<string | undefined, Set<string>>();
  const addressOf = (check: FoundCheck): Address => {
    const target = check.target && targetNames.get(check.target);
    const taken =
      takenKeys.get(target) ??
      new Set(Object.keys(Object(valueAt(config, ...keysOf({ target, key: '' }).slice(0, -1)))));
    takenKeys.set(target, taken);
    const [current, offered] = [
      valueAt(config, ...keysOf({ target, key: check.name })),
      record?.checks[recordKeyOf(check)],
    ];
    const isReplaceable =
      isDeepStrictEqual(current, offered) && (offered === false || programOf(offered) === programOf(check.entry));
    if (isReplaceable || (current === undefined && !taken.has(check.name)))
      return { target, key: taken.add(check.name) && check.name };
    const wanted = check.candidate
      ? ownNameOf(check.candidate)
      : check.adapter
        ? nameBeside(check.adapter)
        : check.name;
    return { target, key: claimName(wanted, taken) };
  };
  const hasPlace = ({ target }: FoundCheck): boolean =>
    !target || takenTargets.size === 0 || targetNames.get(target) !== undefined;
  const addresses = new Map(missing.filter(hasPlace).map((check) => [check, addressOf(check)]));

  const byFullName = new Map(setup.checks.map((check) => [fullNameOf(check, setup.hasTargets), check]));
  const needsAt = (from: Address, check: FoundCheck, onlyNew: boolean): string[] =>
    needsOf(check.entry).flatMap((written) => {
      const need = byFullName.get(fullNameOf({ ...check, name: written }, setup.hasTargets)) ?? byFullName.get(written);
      const address = need && (addresses.get(need) ?? (onlyNew ? undefined : counterpartOf(need)));
      if (!address || (address.key === from.key && address.target === from.target)) return [];
      return address.target === undefined || address.target === from.target
        ? address.key
        : `${address.target}:${address.key}`;
    });

  const written = [...addresses].map(([check, address]): FoundCheck => {
    const { needs: _, ...own } = Object(typeof check.entry === 'object' ? check.entry : { use: check.entry });
    const needs = needsAt(address, check, false);
    // Under another name than its slot's, a check must say which slot it is in.
    const slot = address.key !== check.name && isSlot(check.name) ? { slot: check.name } : {};
    const entry: CheckEntry =
      typeof check.entry === 'object' || address.key !== check.name
        ? { ...own, ...slot, ...(needs.length > 0 && { needs }) }
        : check.entry;
    set(keysOf(address), entry);
    return { ...check, name: address.key, entry };
  });

  for (const check of setup.checks.filter((each) => !addresses.has(each))) {
    const counterpart = counterpartOf(check);
    const target = check.target && added.includes(check.target) ? targetNames.get(check.target) : undefined;
    // A new target would detect what an older check already does.
    const isOlder = counterpart !== undefined && valueAt(config, ...keysOf(counterpart)) !== undefined;
    const isOff = valueAt(config, 'checks', check.name) === false && check.target?.root === '.';
    if (target !== undefined && (isSlot(check.name) || !isOlder)) {
      const entry = isOlder || isOff ? false : check.entry;
      set(keysOf({ target, key: check.name }), entry);
      written.push({ ...check, entry });
    }
    const gained =
      counterpart && counterpart.choice.kind !== 'empty' && (isOlder || target === undefined)
        ? needsAt(counterpart, check, true)
        : [];
    if (!counterpart || gained.length === 0) continue;
    const current = valueAt(config, ...keysOf(counterpart));
    const needs = [...new Set([...needsOf(current), ...gained])];
    if (typeof current === 'string') set(keysOf(counterpart), { use: current, needs });
    else set([...keysOf(counterpart), 'needs'], needs);
  }
  return written;
}
