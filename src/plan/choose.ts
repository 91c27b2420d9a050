import type { CustomEntry, SlotEntry } from '../config/schema.ts';
import { suggestion } from '../lib/suggest.ts';
import { stringAt } from '../lib/unknown.ts';
import { UserError } from '../model/errors.ts';
import type { Origin } from '../model/plan.ts';
import type { ReasonCode } from '../model/reasons.ts';
import { isSlot, type PackName, type SlotName } from '../model/slots.ts';
import { type Adapter, resolveField, type Scope } from '../tools/adapter.ts';
import { adaptersFor } from '../tools/registry.ts';
import { adjustableArgs } from '../tools/shared/arguments.ts';
import { detectAdapter } from './detect.ts';
import type { CheckGroup } from './groups.ts';

/** What fills a slot, and why. */
export type Choice =
  | {
      readonly kind: 'empty';
      readonly reason: string;
      readonly reasonCode?: ReasonCode;
      readonly origin?: Origin;
      readonly optIn?: true;
    }
  | { readonly kind: 'custom'; readonly entry: CustomEntry; readonly origin: Origin }
  | {
      readonly kind: 'adapter';
      readonly pack: PackName;
      readonly adapter: Adapter;
      readonly entry: SlotEntry;
      readonly origin: Origin;
      readonly detectedBy?: string | undefined;
    };

const offeredBy = (packs: readonly PackName[], slot: SlotName): { pack: PackName; adapter: Adapter }[] =>
  packs.flatMap((pack) => adaptersFor(pack, slot).map((adapter) => ({ pack, adapter })));

function detectedChoice(
  group: CheckGroup,
  slot: SlotName,
  scope: Scope,
): Extract<Choice, { kind: 'adapter' }> | undefined {
  const offered = offeredBy(group.packs, slot);
  const found = detectAdapter(
    offered.map(({ adapter }) => adapter),
    scope,
  );
  const match = offered.find(({ adapter }) => adapter === found?.adapter);
  return (
    match && {
      kind: 'adapter',
      ...match,
      entry: {},
      origin: found?.by ? 'detected' : 'built-in',
      detectedBy: found?.by,
    }
  );
}

function configuredChoice(
  group: CheckGroup,
  slot: SlotName,
  scope: Scope,
  entry: SlotEntry,
  origin: Origin,
): Choice | undefined {
  const offered = offeredBy(origin === 'defaults' ? group.packs : group.namedPacks, slot);
  const match =
    entry.use === undefined
      ? (detectedChoice(group, slot, scope) ?? offered[0])
      : offered.find(({ adapter }) => adapter.name === entry.use);
  return match && { kind: 'adapter', pack: match.pack, adapter: match.adapter, entry, origin };
}

/** The error for a slot whose entry in the config names no tool that can fill it. */
export function unknownTool(group: CheckGroup, slot: SlotName, configFile: string): UserError {
  const use = stringAt(group.checks[slot], 'use');
  const known = [...new Set(offeredBy(group.namedPacks, slot).map(({ adapter }) => adapter.name))];
  const at = group.target === undefined ? `checks.${slot}` : `targets.${group.target}.checks.${slot}`;
  if (known.length === 0)
    return new UserError(`${configFile}: "${at}" has no tool in this language. Remove it, or give it a "command".`);
  if (use !== undefined && use !== slot && isSlot(use))
    return new UserError(`${configFile}: "${at}" names "${use}", which is a slot of its own: write "${use}": {}.`);
  return new UserError(
    `${configFile}: "${at}" names the unknown tool "${use}".${suggestion(use ?? '', known)} It takes ${known.join(', ')}.`,
  );
}

function isRunByCustomCheck({ checks }: CheckGroup, tool: string): boolean {
  return Object.values(checks).some(
    (entry) => typeof entry === 'object' && 'command' in entry && [entry.command, entry.args].flat().includes(tool),
  );
}

/** The config decides, then detection, then a reviewer's defaults. Returns `undefined` for an unknown tool. */
export function chooseForSlot(group: CheckGroup, slot: SlotName, scope: Scope): Choice | undefined {
  const entry = group.checks[slot];
  if (entry === false) return { kind: 'empty', reason: 'disabled in the config', origin: 'config' };
  if (typeof entry === 'object') {
    if ('command' in entry) return { kind: 'custom', entry, origin: 'custom' };
    return configuredChoice(group, slot, scope, entry, 'config');
  }
  const fallback = group.defaults[slot];
  const fromDefaults = (): Choice | undefined => {
    if (typeof fallback !== 'object') return undefined;
    return 'command' in fallback
      ? { kind: 'custom', entry: fallback, origin: 'defaults' }
      : configuredChoice(group, slot, scope, fallback, 'defaults');
  };
  const detected = detectedChoice(group, slot, scope);
  if (detected && !detected.adapter.secondary) return detected;
  // A secondary tool comes last. A custom check that runs it has already said which files it is for.
  const secondary = detected && !isRunByCustomCheck(group, detected.adapter.name) ? detected : undefined;
  return (
    fromDefaults() ??
    secondary ?? {
      kind: 'empty',
      reason: 'no tool detected',
      reasonCode: 'no-tool',
      optIn: offeredBy(group.packs, slot)[0]?.adapter.optIn,
    }
  );
}

/** Chooses the command of a check that fills no slot. */
export function chooseCustom(group: CheckGroup, name: string): Choice {
  const entry = group.checks[name] ?? group.defaults[name];
  if (typeof entry !== 'object' || !('command' in entry))
    return { kind: 'empty', reason: 'disabled in the config', origin: 'config' };
  return { kind: 'custom', entry, origin: name in group.checks ? 'custom' : 'defaults' };
}

/** A check's adjustable arguments: the config's, or else the adapter's. */
export function argsOf(adapter: Adapter, { args }: Pick<SlotEntry, 'args'>, scope: Scope): readonly string[] {
  return args ? adjustableArgs(adapter, args) : resolveField(adapter.args ?? [], scope);
}
