import { loadConfig } from '../config/load.ts';
import { isFile } from '../lib/fs/files.ts';
import { UserError } from '../model/errors.ts';
import type { Io } from '../model/io.ts';
import { CONFIG_FILE } from '../model/names.ts';
import type { Plan, PlannedCheck } from '../model/plan.ts';
import { isSlot } from '../model/slots.ts';
import { listFiles } from '../project/list-files.ts';
import type { RunPaths } from '../project/run-paths.ts';
import { detectPackageManager } from '../toolchain/package-manager.ts';
import type { PinContext } from '../toolchain/pin.ts';
import { outsideRoot } from '../tools/repo/unclaimed/adapter.ts';
import { planCheck } from './check.ts';
import { chooseCustom, chooseForSlot } from './choose.ts';
import { languagesAt } from './detect.ts';
import { compareOrder } from './order.ts';
import { partsOf, targetsOf } from './parts.ts';
import { scopeOf } from './scope.ts';

const MISNAMED_CONFIG = /^\.?checkride\.config\.(json[c5]?|ya?ml|toml|[cm]?[jt]s)$/i;

function sharedLookUps(): PinContext['once'] {
  const answers = new Map<string, Promise<unknown>>();
  return <T>(key: string, lookUp: () => Promise<T>): Promise<T> => {
    if (!answers.has(key)) answers.set(key, lookUp());
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- a key always stands for one look-up
    return answers.get(key) as Promise<T>;
  };
}

function assertDistinct(checks: readonly PlannedCheck[], configFile: string): void {
  const seen = new Set<string>();
  for (const { name } of checks) {
    if (seen.has(name)) throw new UserError(`${configFile}: two checks are named "${name}". Rename the custom one.`);
    seen.add(name);
  }
}

/** Its checks would be left out without a word. */
function assertNoMisnamedConfig(files: readonly string[], configFile: string): void {
  const misnamed = isFile(configFile) ? undefined : files.find((file) => MISNAMED_CONFIG.test(file));
  if (misnamed !== undefined)
    throw new UserError(`${misnamed} is not read. Rename it ${CONFIG_FILE}, and write it as JSON.`);
}

/** Config and detection, resolved into every check the project has. It runs no check and writes nothing. */
export async function buildPlan(
  paths: RunPaths,
  io: Pick<Io, 'env' | 'signal'>,
  knownFiles?: readonly string[],
): Promise<Plan> {
  const { root, configFile, pinsFile, staticOnly } = paths;
  const { env, signal } = io;
  const { config: written, files: configFiles } = loadConfig(configFile);
  const defaults = paths.defaultsFile === undefined ? undefined : loadConfig(paths.defaultsFile);
  const files = knownFiles ?? (await listFiles({ cwd: root, env, signal }));
  assertNoMisnamedConfig(files, configFile);
  const config = paths.discover
    ? (await import('../review/discover.ts')).withDiscoveredTargets(written, files)
    : written;
  const project = {
    root,
    targets: await targetsOf(config, root, configFile),
    packageManager: await detectPackageManager(root),
  };
  const parts = partsOf(config, defaults?.config ?? {}, project.targets, languagesAt({ cwd: root, files }));
  const once = sharedLookUps();
  const requirePins = config.requirePins ?? false;

  const choices = parts.flatMap((part) => {
    const scope = scopeOf(project, part.target, files, env);
    const { cwd, packageManager } = scope;
    const pins: PinContext = { root, cwd, env, signal, packageManager, requirePins, pinsFile, staticOnly, once };
    const customNames = Object.keys({ ...part.checks, ...part.defaults }).filter((name) => !isSlot(name));
    const slots = part.slots.filter(
      (slot) =>
        slot !== 'unclaimed' || project.targets.length > 0 || slot in part.checks || outsideRoot(scope).length > 0,
    );
    return [...slots, ...customNames].map((key) => ({
      place: { key, target: part.target, scope, pins, timeout: config.timeout },
      choice: isSlot(key) ? chooseForSlot(part, key, scope, configFile) : chooseCustom(part, key),
    }));
  });
  const checks = await Promise.all(choices.map(({ place, choice }) => planCheck(place, choice)));
  assertDistinct(checks, configFile);
  const allowed = staticOnly ? (await import('../review/static-only.ts')).keepStatic(checks, paths) : checks;
  return {
    ...project,
    checks: allowed.toSorted(compareOrder),
    changedBase: config.changedBase,
    cacheIgnore: config.cacheIgnore ?? [],
    unclaimedIgnore: config.unclaimed?.ignore ?? [],
    gate: config.gate ?? {},
    configFiles: [...configFiles, ...(defaults?.files ?? [])],
  };
}
