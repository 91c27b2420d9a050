import type { CustomEntry, SlotEntry } from '../config/schema.ts';
import { suggestion } from '../lib/suggest.ts';
import { stringAt } from '../lib/unknown.ts';
import { UserError } from '../model/errors.ts';
import type { Origin } from '../model/plan.ts';
import type { ReasonCode } from '../model/reasons.ts';
import { isSlot, type PackName, SLOT_NAMES, type SlotName } from '../model/slots.ts';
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
      ? (detectedChoice(group, slot, scope) ?? offered.find(({ adapter }) => !adapter.secondary) ?? offered[0])
      : offered.find(({ adapter }) => adapter.name === entry.use);
  return match && { kind: 'adapter', pack: match.pack, adapter: match.adapter, entry, origin };
}

export const pathInConfig = ({ target }: { readonly target?: string | undefined }, name: string): string =>
  target === undefined ? `checks.${name}` : `targets.${target}.checks.${name}`;

/** The error for a slot whose entry in the config names no tool that can fill it. */
function unknownTool(group: CheckGroup, slot: SlotName): string {
  const use = stringAt(group.checks[slot], 'use');
  const known = [...new Set(offeredBy(group.namedPacks, slot).map(({ adapter }) => adapter.name))];
  if (known.length === 0) return 'has no tool in this language. Remove it, or give it a "command".';
  if (use !== undefined && use !== slot && isSlot(use))
    return `names "${use}", which is a slot of its own: write "${use}": {}.`;
  return `names the unknown tool "${use}".${suggestion(use ?? '', known)} It takes ${known.join(', ')}.`;
}

/** The config asks for something that cannot run. `problem` completes a sentence about the check's entry. */
interface InvalidChoice {
  readonly kind: 'invalid';
  readonly problem: string;
}

const invalid = (problem: string): InvalidChoice => ({ kind: 'invalid', problem });

/** Whether a check of another name already does what the detected tool would do in its slot. */
function runsUnderAnotherName(group: CheckGroup, adapter: Adapter): boolean {
  return Object.entries(group.checks).some(([name, entry]) => {
    if (typeof entry !== 'object') return false;
    // A check that runs a secondary tool has already said which files it is for.
    if ('command' in entry) return adapter.secondary && [entry.command, entry.args].flat().includes(adapter.name);
    if (isSlot(name) || entry.use !== adapter.name) return false;
    const choice = chooseNamed(group, name);
    const isWhole = adapter.secondary ?? Object.keys(entry).every((key) => !/^(args|env|onRequest|inputs)$/.test(key));
    return choice.kind === 'adapter' && choice.adapter === adapter && isWhole;
  });
}

/** The config decides, then detection, then a reviewer's defaults. */
function chooseForSlot(group: CheckGroup, slot: SlotName, scope: Scope): Choice | InvalidChoice {
  const entry = group.checks[slot];
  if (entry === false) return { kind: 'empty', reason: 'disabled in the config', origin: 'config' };
  if (typeof entry === 'object') {
    if ((entry.slot ?? slot) !== slot)
      return invalid(`cannot fill the slot "${entry.slot}". Give the check another name.`);
    if ('command' in entry) return { kind: 'custom', entry, origin: 'custom' };
    return configuredChoice(group, slot, scope, entry, 'config') ?? invalid(unknownTool(group, slot));
  }
  const fallback = group.defaults[slot];
  const fromDefaults = (): Choice | undefined => {
    if (typeof fallback !== 'object') return undefined;
    return 'command' in fallback
      ? { kind: 'custom', entry: fallback, origin: 'defaults' }
      : configuredChoice(group, slot, scope, fallback, 'defaults');
  };
  const found = detectedChoice(group, slot, scope);
  const detected = found && !runsUnderAnotherName(group, found.adapter) ? found : undefined;
  if (detected && !detected.adapter.secondary) return detected;
  return (
    fromDefaults() ??
    detected ?? {
      kind: 'empty',
      reason: 'no tool detected',
      reasonCode: 'no-tool',
      optIn: offeredBy(group.packs, slot)[0]?.adapter.optIn,
    }
  );
}

/** Chooses the tool or the command of a check whose name is not a slot's. */
function chooseNamed(group: CheckGroup, name: string): Choice | InvalidChoice {
  const entry = group.checks[name] ?? group.defaults[name];
  const isOwn = name in group.checks;
  if (typeof entry === 'object' && 'command' in entry)
    return { kind: 'custom', entry, origin: isOwn ? 'custom' : 'defaults' };
  if (typeof entry !== 'object' || entry.use === undefined)
    return { kind: 'empty', reason: 'disabled in the config', origin: 'config' };

  const { use } = entry;
  const offered = SLOT_NAMES.flatMap((slot) => offeredBy(group.namedPacks, slot));
  const ofTool = offered.filter(({ adapter }) => adapter.name === use);
  const slots = [...new Set(ofTool.map(({ adapter }) => adapter.slot))];
  if (slots.length === 0) {
    const known = offered.map(({ adapter }) => adapter.name);
    return invalid(`names the unknown tool "${use}".${suggestion(use, known) || ' Give it a "command" instead.'}`);
  }
  const inName = name.split(/[^a-z]+/i).find((word) => slots.some((slot) => slot === word));
  // A tool's secondary job, such as tsc's as a build, must be asked for.
  const mainSlots = slots.filter((slot) => ofTool.some(({ adapter }) => adapter.slot === slot && !adapter.secondary));
  const slot = entry.slot ?? [mainSlots, slots].find((each) => each.length === 1)?.[0] ?? inName;
  const match = ofTool.find(({ adapter }) => adapter.slot === slot);
  if (!match)
    return invalid(
      `must say which job ${use} does. Set its "slot" to ${slots.map((each) => `"${each}"`).join(' or ')}.`,
    );
  return { kind: 'adapter', ...match, entry, origin: isOwn ? 'config' : 'defaults' };
}

/** Chooses what one check runs. An entry that cannot run is an error in `configFile`, or without that an empty check. */
export function choose(group: CheckGroup, key: string, scope: Scope, configFile: string | undefined): Choice {
  const choice = isSlot(key) ? chooseForSlot(group, key, scope) : chooseNamed(group, key);
  if (choice.kind !== 'invalid') return choice;
  if (configFile === undefined) return { kind: 'empty', reason: 'the config names an unknown tool' };
  throw new UserError(`${configFile}: "${pathInConfig(group, key)}" ${choice.problem}`);
}

/** A check's adjustable arguments: the config's, or else the adapter's. */
export function argsOf(adapter: Adapter, { args }: Pick<SlotEntry, 'args'>, scope: Scope): readonly string[] {
  return args ? adjustableArgs(adapter, args) : resolveField(adapter.args ?? [], scope);
}
