import path from 'node:path';

import type { CheckEntry, Checks, Config } from '../config/schema.ts';
import { deepMerge } from '../lib/deep-merge.ts';
import { isDirectory, realPath } from '../lib/fs/files.ts';
import { isInside, relativePath } from '../lib/fs/paths.ts';
import { isRecord } from '../lib/unknown.ts';
import { UserError } from '../model/errors.ts';
import type { Target } from '../model/plan.ts';
import { isSlot, type Language, PACK_NAMES, type PackName, SLOT_NAMES, type SlotName } from '../model/slots.ts';
import { detectPackageManager } from '../toolchain/package-manager.ts';
import { adaptersFor } from '../tools/registry.ts';

/** The root or one target, with the config that applies to it. */
export interface Part {
  /** Absent for the root. */
  readonly target?: string;
  /** Where its tools are looked for. */
  readonly packs: readonly PackName[];
  /** Where a tool that the config names may come from. */
  readonly namedPacks: readonly PackName[];
  readonly slots: readonly SlotName[];
  readonly checks: Checks;
  /** A reviewer's, for the slots that stay empty. */
  readonly defaults: Checks;
}

export function targetsOf(config: Config, root: string, configFile: string): Promise<Target[]> {
  const targets = Object.entries(config.targets ?? {}).map(
    async ([name, { lang, root: given = '.', include, exclude }]) => {
      const directory = realPath(path.resolve(root, given));
      if (!isInside(root, directory) || !isDirectory(directory)) {
        throw new UserError(
          `${configFile}: "targets.${name}.root" is "${given}", which is not a directory in the project. Fix it.`,
        );
      }
      const packageManager = await detectPackageManager(directory);
      return { name, pack: lang, root: relativePath(root, directory), include, exclude, packageManager };
    },
  );
  return Promise.all(targets);
}

function layered(...tables: readonly (Checks | undefined)[]): Checks {
  const asObject = (entry: CheckEntry | undefined): unknown => (typeof entry === 'string' ? { use: entry } : entry);
  const merged: Record<string, unknown> = {};
  for (const [name, entry] of tables.flatMap((table) => Object.entries(table ?? {}))) {
    merged[name] =
      isRecord(entry) && !('use' in entry) && !('command' in entry) ? deepMerge(merged[name], entry) : asObject(entry);
  }
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- options laid over a valid entry leave it valid
  return merged as Checks;
}

const slotsOf = (pack: PackName): SlotName[] => SLOT_NAMES.filter((slot) => adaptersFor(pack, slot).length > 0);

function only(checks: Checks | undefined, isKept: (name: string, entry: CheckEntry) => boolean): Checks {
  return Object.fromEntries(Object.entries(checks ?? {}).filter(([name, entry]) => isKept(name, entry)));
}

function targetPart(name: string, pack: Language, own: Checks | undefined, config: Config, defaults: Config): Part {
  const checks = layered(config.packs?.[pack]?.checks, own);
  return {
    target: name,
    packs: [pack, 'repo'],
    namedPacks: [pack, 'repo'],
    slots: SLOT_NAMES.filter((slot) => slotsOf(pack).includes(slot) || slot in checks),
    checks,
    defaults: layered(only(defaults.checks, isSlot), defaults.packs?.[pack]?.checks),
  };
}

/**
 * Splits a project into parts. Without targets the root takes its first language, and each further one is a part
 * named after it. With targets the root keeps the `repo` slots, and whatever the config names there.
 */
export function partsOf(
  config: Config,
  defaults: Config,
  targets: readonly Target[],
  languages: readonly Language[],
): Part[] {
  const [first = 'ts', ...others] = languages;
  const disabled = only(config.checks, (name, entry) => isSlot(name) && entry === false);
  const parts =
    targets.length > 0
      ? targets.map(({ name, pack }) => targetPart(name, pack, config.targets?.[name]?.checks, config, defaults))
      : others.map((pack) => targetPart(pack, pack, disabled, config, defaults));

  const packs: PackName[] = targets.length > 0 ? ['repo'] : [first, 'repo'];
  const checks = layered(...packs.map((pack) => config.packs?.[pack]?.checks), config.checks);
  const atRoot = parts.filter(({ target }) => targets.some(({ name, root }) => name === target && root === '.'));
  const isRootSlot = (slot: SlotName): boolean => {
    if (slot in checks) return true;
    return packs.some((pack) => slotsOf(pack).includes(slot)) && !atRoot.some((part) => slot in part.checks);
  };
  const root: Part = {
    packs: [...new Set([first, ...packs])],
    namedPacks: [...new Set([...packs, ...languages, ...PACK_NAMES])],
    slots: SLOT_NAMES.filter(isRootSlot),
    checks,
    defaults: layered(defaults.checks, ...packs.map((pack) => defaults.packs?.[pack]?.checks)),
  };
  return targets.length > 0 ? [...parts, root] : [root, ...parts];
}
