import path from 'node:path';

import type { Checks, Config } from '../../config/schema.ts';
import { compareBySlot } from '../../model/slots.ts';
import { asideDirectoryOf } from '../../project/samples.ts';
import { filesOfTarget } from '../../project/target-files.ts';
import { PACKS } from '../../tools/registry.ts';
import type { DetectedSetup, FoundCheck } from './detect-setup.ts';

export function inSlotOrder(checks: readonly FoundCheck[]): FoundCheck[] {
  return checks.toSorted((a, b) => compareBySlot(a.slot, b.slot) || compareBySlot(a.name, b.name));
}

function tableOf(checks: readonly FoundCheck[]): { checks?: Checks } {
  const entries = inSlotOrder(checks).map(({ name, entry }) => [name, entry]);
  return entries.length > 0 ? { checks: Object.fromEntries(entries) } : {};
}

/** Lists the sample directories, fixture directories and workspace members whose sources are in no target. */
function unclaimedDirectories({ targets, members }: DetectedSetup, files: readonly string[]): string[] {
  const claimed = new Set(
    targets.flatMap((target) =>
      filesOfTarget(target, targets, files)
        .filter((file) => PACKS[target.pack].extensions.includes(path.extname(file)))
        .map((file) => path.posix.join(target.root, file)),
    ),
  );
  const extensions = new Set(Object.values(PACKS).flatMap((pack) => pack.extensions));
  const unclaimed = files.filter((file) => extensions.has(path.extname(file)) && !claimed.has(file));
  const directories = unclaimed.flatMap(
    (file) => members.find((member) => file.startsWith(`${member}/`)) ?? asideDirectoryOf(file) ?? [],
  );
  return [...new Set(directories)];
}

/**
 * Builds a config that names every detected check, so that deleting a tool's config file cannot silently drop its
 * check.
 */
export function configOf(setup: DetectedSetup, files: readonly string[]): Config {
  if (!setup.hasTargets) return tableOf(setup.checks);
  const targets = setup.targets.map(({ name, pack: lang, root, exclude }) => {
    const own = setup.checks.filter(({ target }) => target?.name === name);
    return [name, { lang, root, ...(exclude && { exclude: [...exclude] }), ...tableOf(own) }] as const;
  });
  const ignore = unclaimedDirectories(setup, files);
  return {
    targets: Object.fromEntries(targets),
    ...tableOf(setup.checks.filter(({ target }) => target === undefined)),
    ...(ignore.length > 0 && { unclaimed: { ignore } }),
  };
}
