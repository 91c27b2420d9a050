import type { Checks, Config } from '../config/schema.ts';
import { isSlot, type Language } from '../model/slots.ts';
import { proposeTargets } from '../project/propose-targets.ts';
import { asideDirectoryOf } from '../project/samples.ts';
import { adaptersFor } from '../tools/registry.ts';

/** The config of `--discover`: it gains the targets that `init` would propose, unless it declares some. */
export function withDiscoveredTargets(config: Config, files: readonly string[]): Config {
  const proposed = Object.keys(config.targets ?? {}).length > 0 ? [] : proposeTargets(files);
  if (proposed.length === 0) return config;

  // What the config said of the root's language now belongs to the root's target.
  const host = proposed.find(({ root, pack }) => root === '.' && pack !== 'bash');
  const fills = (pack: Language | undefined, name: string): boolean =>
    pack !== undefined && isSlot(name) && adaptersFor(pack, name).length > 0;
  const renamed = (need: string): string => (host && fills(host.pack, need) ? `${host.name}:${need}` : need);
  const entries = Object.entries(config.checks ?? {}).map(([name, entry]): [string, Checks[string]] => [
    name,
    typeof entry === 'object' && entry.needs ? { ...entry, needs: entry.needs.map(renamed) } : entry,
  ]);
  const checksWhere = (isKept: (name: string, entry: Checks[string]) => boolean): Checks =>
    Object.fromEntries(entries.filter(([name, entry]) => isKept(name, entry)));
  const targets = proposed.map((target) => {
    const checks = checksWhere((name, entry) => fills(target.pack, name) && (target === host || entry === false));
    return [target.name, { lang: target.pack, root: target.root, checks }] as const;
  });
  const aside = new Set(files.flatMap((file) => asideDirectoryOf(file) ?? []));
  return {
    ...config,
    targets: Object.fromEntries(targets),
    checks: checksWhere((name) => !fills(host?.pack, name)),
    unclaimed: { ignore: [...(config.unclaimed?.ignore ?? []), ...aside] },
  };
}
