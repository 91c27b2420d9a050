import path from 'node:path';

import type { Weakening } from '../../model/weakening.ts';
import { type ConfigFamily, familiesOf, sectionIn } from '../../tools/config-families.ts';
import type { Delta } from '../delta.ts';
import { type ConfigDirectory, followMoves, lostFile } from '../globs.ts';
import type { ProjectVersion } from '../project-version.ts';
import { mayBeToolConfig } from '../tool-configs.ts';
import { classifyEdit } from './classify.ts';
import type { Setting } from './flatten.ts';
import { readSettings, settingId } from './read.ts';

const DATA_FILE = /\.(jsonc?|ya?ml|toml)$/;

/** Some tables are keyed by file, such as per-file ignores. This matches the file's path inside a dotted key. */
const PATH_IN_KEY = /(?<=ignores?\.|Threshold\.|thresholds\.|workspaces\.).*\/[^.]*(\.[a-z]{1,4}\b)?/;

/** The files that make up one config of one tool, in the earlier version and in the later one. */
interface ConfigChange {
  readonly family: ConfigFamily;
  readonly before: string[];
  readonly after: string[];
}

/** Says which tools the change starts or stops using. Adding or deleting their configs is no weakening. */
export interface ToolChanges {
  isNew(tool: string): boolean;
  isDropped(tool: string): boolean;
}

function configsIn(delta: Delta): ConfigChange[] {
  const configs = new Map<string, ConfigChange>();
  const add = (side: 'before' | 'after', file: string, now: string): void => {
    for (const family of mayBeToolConfig(file) ? familiesOf(file) : []) {
      const id = `${family.tool} ${family.standalone ? now : path.posix.dirname(now)}`;
      const config = configs.get(id) ?? { family, before: [], after: [] };
      configs.set(id, config);
      config[side].push(file);
    }
  };
  for (const file of delta.before.files) add('before', file, delta.moved(file));
  for (const file of delta.after.files) add('after', file, file);
  return [...configs.values()];
}

async function settingsOf(
  version: ProjectVersion,
  family: ConfigFamily,
  files: readonly string[],
): Promise<Setting[] | undefined> {
  const each = await Promise.all(files.map((file) => readSettings(version, family, file)));
  return each.every((settings) => settings !== undefined) ? each.flat() : undefined;
}

function editsBetween(
  before: readonly Setting[],
  after: readonly Setting[],
  { family }: ConfigChange,
  directories: ConfigDirectory,
  delta: Delta,
): Weakening[] {
  const follow = (text: string): string => followMoves(text, directories, delta);
  const moved = before.map(({ key, scope, value, file }) => ({
    key: key.replace(PATH_IN_KEY, follow),
    scope: follow(scope),
    value: typeof value === 'string' ? follow(value) : value,
    file: delta.moved(file),
  }));
  const [was, now] = [Map.groupBy(moved, settingId), Map.groupBy(after, settingId)];
  const ruleOf = (key: string): string | undefined => /\brules\.[^.]+/.exec(key)?.[0];
  const knownRules = new Set(moved.map(({ key }) => ruleOf(key)));
  const isOptionOfNewRule = ({ key, scope }: Setting): boolean => {
    const ruleKey = /^(.*\brules\.[^.]+)\./.exec(key)?.[1];
    return ruleKey !== undefined && !knownRules.has(ruleOf(key)) && now.has(settingId({ key: ruleKey, scope }));
  };
  const valuesOf = (settings: readonly Setting[] = []): Setting['value'][] => settings.map(({ value }) => value);
  return [...new Set([...was.keys(), ...now.keys()])].flatMap((id) => {
    const old = valuesOf(was.get(id));
    const current = valuesOf(now.get(id));
    const setting = now.get(id)?.at(-1) ?? was.get(id)?.at(-1);
    if (!setting || JSON.stringify(old) === JSON.stringify(current)) return [];
    const { key, scope, file } = setting;
    const name = `${key === '' ? 'the list of configs' : key}${scope && ` (for ${scope})`}`;
    return classifyEdit({
      key,
      before: old,
      after: current,
      family,
      isNewRule: old.length === 0 && isOptionOfNewRule(setting),
      lostFile: (from, to) => lostFile(from, to, directories, delta),
    }).map(({ kind, change }) => ({ kind, file, message: `${name} ${change}` }));
  });
}

async function compareConfig(config: ConfigChange, delta: Delta, tools: ToolChanges): Promise<Weakening[]> {
  const { family } = config;
  const [oldFile, newFile] = [config.before[0], config.after[0]];
  const was = path.posix.dirname(oldFile ?? newFile ?? '');
  const now = path.posix.dirname(newFile ?? delta.moved(oldFile ?? ''));
  const { isRuleFile } = family;
  const overridesNothing = !oldFile && (family.standalone || !delta.existed(now));
  const wentWithItsDirectory = !newFile && !delta.exists(now) && !isRuleFile;
  if (overridesNothing || wentWithItsDirectory) return [];
  const [before, after] = await Promise.all([
    settingsOf(delta.before, family, config.before),
    settingsOf(delta.after, family, config.after),
  ]);
  if (!before || (before.length === 0 && tools.isNew(family.tool))) return [];
  const isRuleSetting = ({ key }: Setting): boolean => key.startsWith(`${family.ruleFiles?.key}.`);
  if (isRuleFile && !before.some(isRuleSetting)) return [];
  if (!after) {
    // The tool may accept what we cannot read.
    const file = config.after.find((each) => delta.changed.has(each)) ?? newFile ?? '';
    return [
      { kind: 'rule', file, message: 'its syntax, or that of a file it extends, is broken, so it cannot be compared' },
    ];
  }
  if (after.length === 0 && tools.isDropped(family.tool)) return [];
  const edits = editsBetween(before, after, config, { was, now }, delta);
  // A config file that was deleted is one weakening, not one for each of its settings.
  const deleted = config.before.find((file) => !sectionIn(family, file));
  if (newFile || !deleted || edits.length === 0) return edits;
  return [{ kind: 'rule', file: deleted, message: `the ${family.tool} ${isRuleFile ? 'rule' : 'config'} was deleted` }];
}

/** Finds weakenings in the tools' own configs. */
export async function settingWeakenings(delta: Delta, tools: ToolChanges): Promise<Weakening[]> {
  const changed = [...delta.changed];
  // A config may inherit from a data file of any name.
  const mayBeInherited = changed.some((file) => DATA_FILE.test(file));
  if (!mayBeInherited && !changed.some(mayBeToolConfig)) return [];
  const isAffected = (file: string): boolean => delta.changed.has(file) || (mayBeInherited && DATA_FILE.test(file));
  const configs = configsIn(delta).filter(({ before, after }) => [...before, ...after].some(isAffected));
  await Promise.all([
    delta.before.load(configs.flatMap(({ before }) => before)),
    delta.after.load(configs.flatMap(({ after }) => after)),
  ]);
  const found: Weakening[] = [];
  // oxlint-disable-next-line no-await-in-loop -- one at a time, so that a base which many share is fetched once
  for (const config of configs) found.push(...(await compareConfig(config, delta, tools)));
  return [...new Map(found.map((weakening) => [JSON.stringify(weakening), weakening])).values()];
}
