import * as z from 'zod';

import { setJson } from '../../lib/formats/json-edit.ts';
import { suggestion } from '../../lib/suggest.ts';
import { isRecord, parsedJson, stringAt, valueAt } from '../../lib/unknown.ts';
import type { Creation } from '../../model/creation.ts';
import { UserError } from '../../model/errors.ts';
import type { Io } from '../../model/io.ts';
import { Draft } from '../../project/draft.ts';
import { LOCAL_SETTINGS_FILE, projectRoot, SHARED_SETTINGS_FILE } from '../paths.ts';
import { defaultBranch } from '../scope/base.ts';
import { loadSettings, parseSettingsFile, Settings } from '../settings.ts';
import { ignoreInGit } from './gitignore.ts';

interface SettingField {
  readonly key: string;
  readonly type: string | undefined;
  readonly description: string;
}

function fieldsIn(schema: unknown, keys: readonly string[]): SettingField[] {
  const properties = valueAt(schema, 'properties');
  if (isRecord(properties))
    return Object.entries(properties).flatMap(([key, inner]) => fieldsIn(inner, [...keys, key]));
  return [{ key: keys.join('.'), type: stringAt(schema, 'type'), description: stringAt(schema, 'description') ?? '' }];
}

const allFields = (): SettingField[] => fieldsIn(z.toJSONSchema(Settings, { io: 'input' }), []);

export interface ListedSetting {
  /** Nested keys are joined by dots. */
  readonly key: string;
  readonly value: unknown;
  readonly description: string;
}

/** Every setting, with the value that a run in this environment would use. */
export async function listSettings(
  io: Io,
  environment: string | undefined,
): Promise<{ environment: string; settings: ListedSetting[] }> {
  const root = projectRoot(io.cwd);
  const loaded = loadSettings(root, io.env, { environment });
  const baseBranch =
    loaded.settings.baseBranch ?? (await defaultBranch({ cwd: root, env: io.env, signal: io.signal })) ?? 'main';
  const values = { ...loaded.settings, baseBranch };
  const settings = allFields().map(({ key, description }) => ({
    key,
    value: valueAt(values, ...key.split('.')),
    description,
  }));
  const environments = {
    key: 'environments',
    value: loaded.environments,
    description: 'Settings that apply in one environment.',
  };
  return { environment: loaded.environment, settings: [...settings, environments] };
}

/** Sets one value in a config file's text, keeps every other byte, and refuses a result that is not valid. */
export function withSetting(text: string | undefined, keys: readonly string[], value: unknown, file: string): string {
  const edited = setJson(text?.trim() ? text : '{}\n', [...keys], value, file);
  parseSettingsFile(edited, file);
  return edited;
}

/** Parses a value from the command line by its setting's type, so that a branch called 2024 stays a string. */
function valueFrom(typed: string, key: string): unknown {
  const settingKey = key.replace(/^environments(\.[^.]+\.?)?/, '');
  const fields = allFields();
  const field = fields.find((known) => known.key === settingKey);
  const isGroupOfSettings = settingKey === '' || fields.some((known) => known.key.startsWith(`${settingKey}.`));
  if (!field && !isGroupOfSettings) {
    const known = fields.map((other) => other.key);
    throw new UserError(`Unknown setting "${key}".${suggestion(settingKey, known)} See "prosecheck config list".`);
  }
  if (field?.type === 'string') return typed;
  const parsed = parsedJson(typed);
  if (field?.type !== 'array' || Array.isArray(parsed) || typed.startsWith('[')) return parsed ?? typed;
  return typed.split(',').flatMap((item) => item.trim() || []);
}

export function planSetting(io: Io, key: string, typed: string, isLocal: boolean): Creation {
  const draft = new Draft(projectRoot(io.cwd));
  const file = isLocal ? LOCAL_SETTINGS_FILE : SHARED_SETTINGS_FILE;
  const value = valueFrom(typed, key);
  draft.edit(file, (text) => withSetting(text, key.split('.'), value, file));
  if (isLocal) ignoreInGit(draft, file);
  return draft.toCreation();
}
