import * as z from 'zod';

import { setJson } from '../../lib/formats/json-edit.ts';
import { suggestion } from '../../lib/suggest.ts';
import { isRecord, parsedJson, stringAt, valueAt } from '../../lib/unknown.ts';
import type { Creation } from '../../model/creation.ts';
import { UserError } from '../../model/errors.ts';
import type { Io } from '../../model/io.ts';
import { Draft } from '../../project/draft.ts';
import { LOCAL_SETTINGS_FILE, projectRoot, SETTINGS_FILE } from '../home.ts';
import { defaultBranch } from '../scope/base.ts';
import { loadSettings, parseSettingsFile, Settings } from '../settings.ts';
import { ignoreInGit } from './ignoring.ts';

interface Field {
  readonly key: string;
  readonly type: string | undefined;
  readonly description: string;
}

function fieldsIn(schema: unknown, keys: readonly string[]): Field[] {
  const properties = valueAt(schema, 'properties');
  if (isRecord(properties))
    return Object.entries(properties).flatMap(([key, inner]) => fieldsIn(inner, [...keys, key]));
  return [{ key: keys.join('.'), type: stringAt(schema, 'type'), description: stringAt(schema, 'description') ?? '' }];
}

const allFields = (): Field[] => fieldsIn(z.toJSONSchema(Settings, { io: 'input' }), []);

export interface SettingChange {
  /** Nested keys are joined by dots. */
  readonly key: string;
  readonly value: unknown;
  readonly description: string;
}

/** Every setting, with the value that a run in this environment would use. */
export async function listSettings(
  io: Io,
  environment: string | undefined,
): Promise<{ environment: string; settings: SettingChange[] }> {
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

/** Text stays text where the setting takes text, so that a branch called 2024 is not a number. */
function valueFrom(written: string, key: string): unknown {
  const own = key.replace(/^environments(\.[^.]+\.?)?/, '');
  const fields = allFields();
  const field = fields.find((known) => known.key === own);
  if (!field && own !== '' && !fields.some((known) => known.key.startsWith(`${own}.`))) {
    const known = fields.map((other) => other.key);
    throw new UserError(`Unknown setting "${key}".${suggestion(own, known)} See "prosecheck config list".`);
  }
  if (field?.type === 'string') return written;
  const parsed = parsedJson(written);
  if (field?.type !== 'array' || Array.isArray(parsed) || written.startsWith('[')) return parsed ?? written;
  return written.split(',').flatMap((item) => item.trim() || []);
}

export function planSetting(io: Io, key: string, written: string, isLocal: boolean): Creation {
  const draft = new Draft(projectRoot(io.cwd));
  const file = isLocal ? LOCAL_SETTINGS_FILE : SETTINGS_FILE;
  const value = valueFrom(written, key);
  draft.edit(file, (text) => withSetting(text, key.split('.'), value, file));
  if (isLocal) ignoreInGit(draft, file);
  return draft.toCreation();
}
