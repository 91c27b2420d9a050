// The tools that a repository has a config or a dependency for, though none of its tasks starts them.
import path from 'node:path';

import { type PackName, SLOT_NAMES, type SlotName, SLOTS } from '../model/slots.ts';
import { detectAdapter, type Detected } from '../plan/detect.ts';
import type { Adapter, Scope } from '../tools/adapter.ts';
import { adaptersFor, toolOf } from '../tools/registry.ts';
import { shortest, toolEntry } from './entries.ts';
import type { FoundCheck } from './found-check.ts';
import type { FoundTarget } from './layout.ts';
import { nameBeside } from './naming.ts';

export function isSwitchedOn(adapter: Adapter, scope: Scope): boolean {
  return !toolOf(adapter).adoption?.isSwitchedOff?.(adapter.slot, scope);
}

export function detectIn(pack: PackName, slot: SlotName, scope: Scope): Detected | undefined {
  const usable = adaptersFor(pack, slot).filter((adapter) => isSwitchedOn(adapter, scope));
  return detectAdapter(usable, scope);
}

export const isOptIn = ({ slot, optIn }: Adapter): boolean => Boolean(SLOTS[slot].optIn ?? optIn);

export interface DetectedCheck extends Detected {
  readonly name: string;
}

/** Detects the tools for the slots that no check of `named` fills, with those that the repository runs beside them. */
export function detectedIn(pack: PackName, scope: Scope, named: readonly FoundCheck[]): DetectedCheck[] {
  const isFree = (name: string): boolean => !named.some((check) => check.name === name);
  return SLOT_NAMES.filter((slot) => slot !== 'unclaimed' && isFree(slot)).flatMap((slot) => {
    const found = detectIn(pack, slot, scope);
    if (!found) return [];
    const beside = adaptersFor(pack, slot).flatMap((adapter) => {
      const by = adapter === found.adapter ? undefined : adapter.detect.beside?.(scope);
      const name = nameBeside(adapter);
      return by !== undefined && isFree(name) && isSwitchedOn(adapter, scope) ? [{ adapter, by, name }] : [];
    });
    return [{ ...found, name: slot }, ...beside];
  });
}

/** `whyNot` keeps it out of a plain run, and `false` out of every run. */
export function checkOfDetected(
  { name, adapter, by }: DetectedCheck,
  target: FoundTarget | undefined,
  scope: Scope,
  whyNot?: string | false,
): FoundCheck {
  const entry = toolEntry(adapter, undefined, { name, target, scope });
  return {
    target,
    name,
    slot: adapter.slot,
    adapter,
    entry: whyNot !== false && shortest(whyNot === undefined ? entry : { ...entry, onRequest: true, note: whyNot }),
    evidence: by ? path.posix.join(target?.root ?? '.', by) : 'built in',
    whyOnRequest: whyNot ? whyNot.replace(/^./, (first) => first.toLowerCase()).replace(/\.$/, '') : undefined,
    isPlaceholder: whyNot !== undefined,
  };
}
