import path from 'node:path';

import { Config, type CustomEntry, type SlotEntry } from '../../config/schema.ts';
import { validate } from '../../config/validate.ts';
import { deepMerge } from '../../lib/deep-merge.ts';
import { parseJsonc } from '../../lib/formats/json.ts';
import { matcher } from '../../lib/fs/globs.ts';
import { stringsIn, valueAt } from '../../lib/unknown.ts';
import { UserError } from '../../model/errors.ts';
import { CONFIG_FILE } from '../../model/names.ts';
import type { Target } from '../../model/plan.ts';
import { isSlot, PACK_NAMES, SLOTS } from '../../model/slots.ts';
import { type Part, partsOf } from '../../plan/parts.ts';
import { packageJsonOf } from '../../project/package-json.ts';
import type { Adapter } from '../../tools/adapter.ts';
import { adaptersFor, PACKS } from '../../tools/registry.ts';
import type { ProjectVersion } from '../project-version.ts';
import { parseDocument } from '../settings/document.ts';

/** A check that the config or detection switches on. */
export interface ActiveCheck {
  readonly name: string;
  readonly key: string;
  /** Its directory, and the language that it is for. */
  readonly root: string;
  readonly pack: string;
  readonly adapter: Adapter | undefined;
  readonly entry: SlotEntry & Partial<CustomEntry>;
  /** The file that switches it on. */
  readonly source: string;
  /** The package script that it runs. */
  readonly script: string | undefined;
}

/** How checkride is set up at one moment. The planner reads the disk, so it cannot say that of a commit. */
export interface Setup {
  readonly config: Config;
  /** What the config extends from outside the project, which is known by its name alone. */
  readonly presets: readonly string[];
  readonly targets: readonly Target[];
  readonly checks: readonly ActiveCheck[];
}

async function readLayers(
  snapshot: ProjectVersion,
  file: string,
  presets: string[],
  seen: Set<string>,
): Promise<unknown> {
  if (seen.has(file) || !snapshot.files.has(file)) return {};
  seen.add(file);
  await snapshot.load([file]);
  const own = parseJsonc(snapshot.text(file) ?? '', file);
  let merged: unknown = {};
  for (const specifier of stringsIn(valueAt(own, 'extends'))) {
    const named = path.posix.join(path.posix.dirname(file), specifier);
    const base = [named, `${named}.json`, `${named}/${CONFIG_FILE}`].find((each) => snapshot.files.has(each));
    if (base === undefined) presets.push(specifier);
    else merged = deepMerge(merged, await readLayers(snapshot, base, presets, seen));
  }
  return deepMerge(merged, own);
}

async function checksOf(part: Part, root: string, snapshot: ProjectVersion, top: string): Promise<ActiveCheck[]> {
  const manifest = path.posix.join(root, 'package.json');
  await snapshot.load([manifest]);
  const packageJson = packageJsonOf(await parseDocument(snapshot.text(manifest) ?? '', manifest));
  const files = [...snapshot.files].flatMap((file) =>
    root === '.' ? [file] : file.startsWith(`${root}/`) ? [file.slice(root.length + 1)] : [],
  );
  // Detection that looks inside a file sees today's at both moments. What an edit of it turns off is found as a setting.
  const scope = { root: top, cwd: path.join(top, root), files, packageJson, packageManager: undefined, env: {} };
  const evidenceOf = ({ detect }: Adapter): string | undefined => {
    const isInManifest =
      detect.packageKeys?.some((key) => valueAt(packageJson.raw, key) !== undefined) ||
      detect.packages?.some((name) => name in packageJson.dependencies);
    const found = files.find(matcher(detect.files ?? [])) ?? (isInManifest ? 'package.json' : detect.when?.(scope));
    return found === undefined ? detect.always && CONFIG_FILE : path.posix.join(root, found);
  };

  return [...new Set([...part.slots, ...Object.keys(part.checks)])].flatMap((key) => {
    const configured = part.checks[key];
    if (configured === false) return [];
    const entry = typeof configured === 'string' ? { use: configured } : (configured ?? {});
    const packs = configured ? part.namedPacks : part.packs;
    const offered = isSlot(key) && !('command' in entry) ? packs.flatMap((pack) => adaptersFor(pack, key)) : [];
    const detected = offered.find((adapter) => evidenceOf(adapter) !== undefined);
    const adapter = offered.find(({ name }) => name === valueAt(entry, 'use')) ?? detected ?? offered[0];
    if (!configured && (!detected || detected.optIn || SLOTS[detected.slot].optIn)) return [];
    const isRepoSlot = isSlot(key) && adaptersFor('repo', key).length > 0;
    return {
      name: part.target === undefined ? key : `${part.target}:${key}`,
      key,
      root,
      pack: isRepoSlot || !isSlot(key) ? 'repo' : (part.packs[0] ?? 'repo'),
      adapter,
      entry,
      source: (configured || !detected ? undefined : evidenceOf(detected)) ?? CONFIG_FILE,
      script: adapter?.name === 'script' ? packageJson.scripts[key] : undefined,
    };
  });
}

/** `top` is the project root on disk. */
export async function readSetup(snapshot: ProjectVersion, top: string): Promise<Setup> {
  const presets: string[] = [];
  const config = validate(Config, await readLayers(snapshot, CONFIG_FILE, presets, new Set()), CONFIG_FILE);
  const targets = Object.entries(config.targets ?? {}).map(([name, { lang, root = '.', include, exclude }]) => ({
    name,
    pack: lang,
    root: path.posix.join(root, '.').replace(/(?<=.)\/$/, ''),
    include,
    exclude,
  }));
  const files = [...snapshot.files];
  const languages = PACK_NAMES.filter((pack) => pack !== 'repo').filter((pack) =>
    files.some(matcher(PACKS[pack].markers)),
  );
  const rootOf = ({ target }: Part): string => targets.find(({ name }) => name === target)?.root ?? '.';
  const checks = await Promise.all(
    partsOf(config, {}, targets, languages).map((part) => checksOf(part, rootOf(part), snapshot, top)),
  );
  return { config, presets, targets, checks: checks.flat() };
}

/** A config that was broken ran nothing, so nothing can be weaker than it. */
export async function readEarlierSetup(snapshot: ProjectVersion, top: string): Promise<Setup | undefined> {
  try {
    return await readSetup(snapshot, top);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
