import type { CheckEntry, Checks, Config } from '../config/schema.ts';
import { deepMerge } from '../lib/deep-merge.ts';
import { isRecord } from '../lib/unknown.ts';
import type { Target } from '../model/plan.ts';
import { isSlot, type Language, PACK_NAMES, type PackName, SLOT_NAMES, type SlotName } from '../model/slots.ts';
import { adaptersFor } from '../tools/registry.ts';

/** The root or one target, with the config that applies to it. */
export interface CheckGroup {
  /** The target's name. The root's group has none. */
  readonly target?: string;
  /** The packs whose tools can be detected here. */
  readonly packs: readonly PackName[];
  /** The packs whose tools the config may name here. */
  readonly namedPacks: readonly PackName[];
  readonly slots: readonly SlotName[];
  readonly checks: Checks;
  /** The checks of a reviewer's `--defaults`, which fill the slots that stay empty. */
  readonly defaults: Checks;
}

function mergeCheckTables(...tables: readonly (Checks | undefined)[]): Checks {
  const asObject = (entry: CheckEntry | undefined): unknown => (typeof entry === 'string' ? { use: entry } : entry);
  const merged: Record<string, unknown> = {};
  for (const [name, entry] of tables.flatMap((table) => Object.entries(table ?? {}))) {
    // An entry that names a tool or a command replaces the earlier one. Any other adds its options to it.
    const isOnlyOptions = isRecord(entry) && !('use' in entry) && !('command' in entry);
    merged[name] = isOnlyOptions ? deepMerge(merged[name], entry) : asObject(entry);
  }
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- options laid over a valid entry leave it valid
  return merged as Checks;
}

const slotsOf = (pack: PackName): SlotName[] => SLOT_NAMES.filter((slot) => adaptersFor(pack, slot).length > 0);

function filterChecks(checks: Checks | undefined, isKept: (name: string, entry: CheckEntry) => boolean): Checks {
  return Object.fromEntries(Object.entries(checks ?? {}).filter(([name, entry]) => isKept(name, entry)));
}

function targetGroup(
  name: string,
  pack: Language,
  own: Checks | undefined,
  config: Config,
  defaults: Config,
): CheckGroup {
  const checks = mergeCheckTables(config.packs?.[pack]?.checks, own);
  return {
    target: name,
    packs: [pack, 'repo'],
    namedPacks: [pack, 'repo'],
    slots: SLOT_NAMES.filter((slot) => slotsOf(pack).includes(slot) || slot in checks),
    checks,
    defaults: mergeCheckTables(filterChecks(defaults.checks, isSlot), defaults.packs?.[pack]?.checks),
  };
}

/**
 * Splits a project into groups. Without targets the root takes its first language, and each further one is a group
 * named after it. With targets the root keeps the `repo` slots, and whatever the config names there.
 */
export function groupsOf(
  config: Config,
  defaults: Config,
  targets: readonly Target[],
  languages: readonly Language[],
): CheckGroup[] {
  const [first = 'ts', ...others] = languages;
  const disabled = filterChecks(config.checks, (name, entry) => isSlot(name) && entry === false);
  const groups =
    targets.length > 0
      ? targets.map(({ name, pack }) => targetGroup(name, pack, config.targets?.[name]?.checks, config, defaults))
      : others.map((pack) => targetGroup(pack, pack, disabled, config, defaults));

  const packs: PackName[] = targets.length > 0 ? ['repo'] : [first, 'repo'];
  const checks = mergeCheckTables(...packs.map((pack) => config.packs?.[pack]?.checks), config.checks);
  const atRoot = groups.filter(({ target }) => targets.some(({ name, root }) => name === target && root === '.'));
  const isRootSlot = (slot: SlotName): boolean => {
    if (slot in checks) return true;
    return packs.some((pack) => slotsOf(pack).includes(slot)) && !atRoot.some((group) => slot in group.checks);
  };
  const root: CheckGroup = {
    packs: [...new Set([first, ...packs])],
    namedPacks: [...new Set([...packs, ...languages, ...PACK_NAMES])],
    slots: SLOT_NAMES.filter(isRootSlot),
    checks,
    defaults: mergeCheckTables(defaults.checks, ...packs.map((pack) => defaults.packs?.[pack]?.checks)),
  };
  return targets.length > 0 ? [...groups, root] : [root, ...groups];
}
