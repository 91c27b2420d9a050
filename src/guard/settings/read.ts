import path from 'node:path';

import { type Family, sectionIn } from '../../tools/config-families.ts';
import { parseAnyConfig } from '../../tools/shared/config-reader.ts';
import type { ProjectVersion } from '../project-version.ts';
import { flatten, type Setting } from './flatten.ts';

const INHERITS = /^(extends?|import)$/;
const MAX_DEPTH = 16;

export const settingId = ({ key, scope }: Setting): string => `${key}\0${scope}`;

/** The file of the project's own that an `extends` names, if it does. */
function inheritedFile({ key, value, file }: Setting, snapshot: ProjectVersion): string | undefined {
  const named = path.posix.join(path.posix.dirname(file), String(value));
  return INHERITS.test(key) ? [named, `${named}.json`].find((each) => snapshot.files.has(each)) : undefined;
}

/** A config's settings, over those that it inherits. `undefined` when any of that cannot be parsed. */
export async function readSettings(
  snapshot: ProjectVersion,
  family: Family,
  file: string,
  depth: number = 0,
): Promise<Setting[] | undefined> {
  await snapshot.load([file]);
  const [, parse] = Object.entries(family.parsers ?? {}).find(([name]) => name === path.posix.basename(file)) ?? [];
  const document = depth < MAX_DEPTH ? await parseAnyConfig(snapshot.text(file) ?? '', file, parse) : undefined;
  if (document === undefined) return undefined;
  const section = sectionIn(family, file) ?? /^/;
  const all = flatten(document, file)
    .filter(({ key }) => section.test(key))
    .map((setting) => Object.assign(setting, { key: setting.key.replace(section, '') }));
  let settings: Setting[] = [];
  const layer = (over: readonly Setting[]): void => {
    const overridden = new Set(over.map(settingId));
    settings = [...settings.filter((setting) => !overridden.has(settingId(setting))), ...over];
  };
  for (const base of all.flatMap((setting) => inheritedFile(setting, snapshot) ?? [])) {
    // oxlint-disable-next-line no-await-in-loop -- a later base overrides an earlier one
    const inherited = await readSettings(snapshot, family, base, depth + 1);
    if (!inherited) return undefined;
    layer(inherited);
  }
  layer(all.filter((setting) => inheritedFile(setting, snapshot) === undefined));
  return settings;
}
