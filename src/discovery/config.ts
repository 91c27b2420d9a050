import path from 'node:path';

import type { Checks, Config } from '../config/schema.ts';
import { ancestorsOf } from '../lib/fs/paths.ts';
import type { Target } from '../model/plan.ts';
import { compareBySlot } from '../model/slots.ts';
import { asideDirectoryOf } from '../project/samples.ts';
import { filesOfTarget } from '../project/target-files.ts';
import { PACKS } from '../tools/registry.ts';
import type { DetectedSetup } from './detect-setup.ts';
import type { FoundCheck } from './found-check.ts';

export function inSlotOrder(checks: readonly FoundCheck[]): FoundCheck[] {
  return checks.toSorted((a, b) => compareBySlot(a.slot ?? '', b.slot ?? '') || compareBySlot(a.name, b.name));
}

function tableOf(checks: readonly FoundCheck[]): { checks?: Checks } {
  const entries = inSlotOrder(checks).map(({ name, entry }) => [name, entry]);
  return entries.length > 0 ? { checks: Object.fromEntries(entries) } : {};
}

/** Lists the samples, fixtures, workspace members and loose scripts whose sources are in no target. */
export function unclaimedPaths({ targets, members, hasTargets }: DetectedSetup, files: readonly string[]): string[] {
  if (!hasTargets) return [];
  const claimed = new Set(
    targets.flatMap((target) =>
      filesOfTarget(target, targets, files)
        .filter((file) => PACKS[target.pack].extensions.includes(path.extname(file)))
        .map((file) => path.posix.join(target.root, file)),
    ),
  );
  const extensions = new Set(Object.values(PACKS).flatMap((pack) => pack.extensions));
  const unclaimed = files.filter((file) => extensions.has(path.extname(file)) && !claimed.has(file));
  const isMember = new Set(members);
  const directories = unclaimed.map(
    (file) =>
      ancestorsOf(file).find((directory) => isMember.has(directory)) ??
      asideDirectoryOf(file) ??
      path.posix.join(path.posix.dirname(file), `*${path.extname(file)}`),
  );
  return [...new Set(directories)];
}

export function declarationOf({
  pack: lang,
  root,
  exclude,
  includeNested,
}: Target): NonNullable<Config['targets']>[string] {
  return { lang, root, ...(exclude && { exclude: [...exclude] }), ...(includeNested && { includeNested }) };
}

/**
 * Builds a config that names every detected check, so that deleting a tool's config file cannot silently drop its
 * check.
 */
export function configOf(setup: DetectedSetup, files: readonly string[]): Config {
  if (!setup.hasTargets) return tableOf(setup.checks);
  const byTarget = Map.groupBy(setup.checks, ({ target }) => target);
  const targets = setup.targets.map(
    (target) => [target.name, { ...declarationOf(target), ...tableOf(byTarget.get(target) ?? []) }] as const,
  );
  const ignore = unclaimedPaths(setup, files);
  return {
    targets: Object.fromEntries(targets),
    ...tableOf(setup.checks.filter(({ target }) => target === undefined)),
    ...(ignore.length > 0 && { unclaimed: { ignore } }),
  };
}
