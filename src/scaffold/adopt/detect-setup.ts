import path from 'node:path';

import type { CheckEntry } from '../../config/schema.ts';
import { stringAt } from '../../lib/unknown.ts';
import type { Target } from '../../model/plan.ts';
import { type PackName, SLOT_NAMES, type SlotName, SLOTS } from '../../model/slots.ts';
import { detectAdapter, type Detected } from '../../plan/detect.ts';
import { scopeOf } from '../../plan/scope.ts';
import { type Adapter, resolveField, type Scope } from '../../tools/adapter.ts';
import { adaptersFor, findAdapter, isRepoSlot, toolOf } from '../../tools/registry.ts';
import { nameBeside } from './entries.ts';
import { type FoundTarget, readLayout, type Repository, type RepositoryLayout } from './layout.ts';

export interface FoundCheck {
  /** A check of the whole repository has no target. */
  readonly target?: Target | undefined;
  readonly name: string;
  readonly slot: SlotName;
  readonly entry: CheckEntry;
  /** The file or script that shows that the repository uses the tool. */
  readonly evidence: string;
}

export interface DetectedSetup extends RepositoryLayout {
  readonly checks: readonly FoundCheck[];
  /** Opt-in slots whose tool the repository has a config for. */
  readonly optIn: readonly { readonly slot: SlotName; readonly tool: string }[];
}

/** The opt-in slots whose detection shows that the repository uses the tool, and not merely that it could. */
const WORTH_MENTIONING: ReadonlySet<SlotName> = new Set(['format', 'prose', 'review', 'mutation']);

function isSwitchedOn(adapter: Adapter, scope: Scope): boolean {
  return !toolOf(adapter).adoption?.isSwitchedOff?.(adapter.slot, scope);
}

export function detectIn(pack: PackName, slot: SlotName, scope: Scope): Detected | undefined {
  const usable = adaptersFor(pack, slot).filter((adapter) => isSwitchedOn(adapter, scope));
  return detectAdapter(usable, scope);
}

/** Returns the entry as the config will hold it, leaving out arguments that equal the default. */
function withoutDefaults(entry: CheckEntry, pack: PackName, slot: SlotName, scope: Scope): CheckEntry {
  if (typeof entry !== 'object' || 'command' in entry) return entry;
  const { use = '', args: written, ...options } = entry;
  const adapter = findAdapter(isRepoSlot(slot) ? 'repo' : pack, slot, use);
  const defaults = resolveField(adapter?.args ?? [], scope);
  const fullArgs = written ?? defaults;
  const args = adapter ? (toolOf(adapter).adoption?.withoutOutput?.(fullArgs) ?? fullArgs) : defaults;
  const isDefault = args.join('\0') === defaults.join('\0');
  const own = { ...(isDefault ? {} : { args: [...args] }), ...options };
  return Object.keys(own).length === 0 ? use : { use, ...own };
}

const isOptIn = (slot: SlotName, { adapter }: Detected): boolean => Boolean(SLOTS[slot].optIn ?? adapter.optIn);

interface DetectedCheck extends Detected {
  readonly name: string;
}

/** The tools that the repository also runs in the slot that `main` fills. */
function detectedBeside(main: Adapter, pack: PackName, scope: Scope): DetectedCheck[] {
  return adaptersFor(pack, main.slot).flatMap((adapter) => {
    const by = adapter === main ? undefined : adapter.detect.beside?.(scope);
    return by !== undefined && isSwitchedOn(adapter, scope) ? [{ adapter, by, name: nameBeside(adapter) }] : [];
  });
}

/** Detects the tools for the slots that no script fills. */
function detectedIn(pack: PackName, scope: Scope, scripted: readonly FoundCheck[]): DetectedCheck[] {
  const isFree = (name: string): boolean => !scripted.some((check) => check.name === name);
  return SLOT_NAMES.filter((slot) => slot !== 'unclaimed' && isFree(slot)).flatMap((slot) => {
    const found = detectIn(pack, slot, scope);
    if (!found) return [];
    return [{ ...found, name: slot }, ...detectedBeside(found.adapter, pack, scope).filter(({ name }) => isFree(name))];
  });
}

function scriptedIn(target: FoundTarget, scope: Scope): FoundCheck[] {
  return target.scripted
    .filter(({ slot, entry }) => {
      const adapter = findAdapter('ts', slot, stringAt(entry, 'use') ?? null);
      return !adapter || isSwitchedOn(adapter, scope);
    })
    .map(({ name, slot, entry, script }) => ({
      target: isRepoSlot(slot) && target.root === '.' ? undefined : target,
      name,
      slot,
      entry: withoutDefaults(entry, target.pack, slot, scope),
      evidence: `script "${script}"`,
    }));
}

/** Detects a repository's targets and the checks that it already uses. It runs none of the repository's code. */
export async function detectSetup(repository: Repository): Promise<DetectedSetup> {
  const { root, files, env, packageManager } = repository;
  const layout = await readLayout(repository);
  const scopeFor = (target?: FoundTarget): Scope =>
    scopeOf({ root, targets: layout.targets, packageManager }, target?.name, files, env);
  const scripted = layout.targets.flatMap((target) => scriptedIn(target, scopeFor(target)));
  const checks = [...scripted];
  const optIn = new Map<SlotName, string>();

  for (const target of [...layout.targets, undefined]) {
    const pack = target?.pack ?? 'repo';
    const scope = scopeFor(target);
    const named = scripted.filter((check) => check.target === target);
    for (const found of detectedIn(pack, scope, named)) {
      const { name, adapter, by } = found;
      const { slot } = adapter;
      // When the workspace's scripts check this slot in another directory, a check here would run twice or with the
      // wrong settings.
      const isElsewhere = target?.filledElsewhere.includes(slot) === true;
      const onRequestOnly = isElsewhere
        ? { onRequest: true, note: "The workspace's scripts check this elsewhere." }
        : {};
      if (!isOptIn(slot, found)) {
        const extra = toolOf(adapter).adoption?.findExtraArgs?.(root, files);
        const args = extra && { args: [...resolveField(adapter.args ?? [], scope), ...extra.args] };
        const evidence = extra?.evidence ?? (by ? path.posix.join(target?.root ?? '.', by) : 'built in');
        checks.push({
          target,
          name,
          slot,
          entry: withoutDefaults({ use: adapter.name, ...args, ...onRequestOnly }, pack, slot, scope),
          evidence,
        });
      } else if (!isElsewhere && WORTH_MENTIONING.has(slot)) {
        optIn.set(slot, adapter.name);
      }
    }
  }
  return { ...layout, checks, optIn: [...optIn].map(([slot, tool]) => ({ slot, tool })) };
}
