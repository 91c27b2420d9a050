import path from 'node:path';

import { type ConfigFamily, sectionIn } from '../../tools/config-families.ts';
import { parseAnyConfig } from '../../tools/shared/config-reader.ts';
import type { ProjectVersion } from '../project-version.ts';
import { flatten, type Setting } from './flatten.ts';

const INHERITS = /^(extends?|import)$/;
const MAX_DEPTH = 16;

export const settingId = ({ key, scope }: Pick<Setting, 'key' | 'scope'>): string => `${key}\0${scope}`;

/** Returns the project file that a setting inherits from, if it is an `extends` that names one. */
function inheritedFile({ key, value, file }: Setting, version: ProjectVersion): string | undefined {
  const named = path.posix.join(path.posix.dirname(file), String(value));
  return INHERITS.test(key) ? [named, `${named}.json`].find((each) => version.files.has(each)) : undefined;
}

/** Reads a config's settings, laid over those that it inherits. Returns `undefined` when any file cannot be parsed. */
export async function readSettings(
  version: ProjectVersion,
  family: ConfigFamily,
  file: string,
  depth: number = 0,
): Promise<Setting[] | undefined> {
  await version.load([file]);
  const parsers = new Map(Object.entries(family.parsers ?? {}));
  const parse = parsers.get(path.posix.basename(file)) ?? parsers.get('*');
  const document = depth < MAX_DEPTH ? await parseAnyConfig(version.text(file) ?? '', file, parse) : undefined;
  if (document === undefined) return undefined;
  const section = sectionIn(family, file) ?? /^/;
  const keyOf = (key: string): string => family.keyOf?.(key) ?? key;
  const own = flatten(document, file)
    .filter(({ key }) => section.test(key))
    .map((setting) => Object.assign(setting, { key: keyOf(setting.key.replace(section, '')) }));
  let settings: Setting[] = [];
  const override = (over: readonly Setting[]): void => {
    const overridden = new Set(over.map(settingId));
    settings = [...settings.filter((setting) => !overridden.has(settingId(setting))), ...over];
  };
  for (const base of own.flatMap((setting) => inheritedFile(setting, version) ?? [])) {
    // oxlint-disable-next-line no-await-in-loop -- a later base overrides an earlier one
    const inherited = await readSettings(version, family, base, depth + 1);
    if (!inherited) return undefined;
    override(inherited);
  }
  override(own.filter((setting) => inheritedFile(setting, version) === undefined));
  return settings;
}
