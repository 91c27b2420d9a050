import path from 'node:path';

import { parseIni } from '../../../lib/formats/ini.ts';
import { isRecord, valueAt } from '../../../lib/unknown.ts';
import type { ProgramSpec } from '../../../model/program.ts';
import type { Scope } from '../../adapter.ts';
import { tryReadConfig } from '../../shared/config-reader.ts';

export interface PythonTool {
  /** Its name is also that of the tool's table or section in the files that tools share. */
  readonly program: ProgramSpec;
  /** The configs that are the tool's alone. */
  readonly files?: readonly string[];
}

export type ConfigLocation = Pick<Scope, 'cwd' | 'source'>;

/** A TOML file, or else an INI file, whatever its name. */
export function readSettings({ cwd, source }: ConfigLocation, file: string): unknown {
  const absolute = path.resolve(cwd, file);
  if (file.endsWith('.toml')) return tryReadConfig(absolute, source);
  return source.isFile(absolute) ? parseIni(source.readText(absolute) ?? '') : undefined;
}

function entriesOf(table: unknown, prefix: string = ''): [key: string, value: unknown][] {
  return Object.entries(isRecord(table) ? table : {}).flatMap(([key, value]): [string, unknown][] =>
    isRecord(value) ? [[`${prefix}${key}.`, []], ...entriesOf(value, `${prefix}${key}.`)] : [[prefix + key, value]],
  );
}

/** The settings of a tool in each file that may hold them, by dotted key. A section gives a key that ends in a dot. */
function settingsByFile(
  directory: ConfigLocation,
  { program, files = [] }: PythonTool,
): [string, [string, unknown][]][] {
  const isOwn = ([key]: [string, unknown]): boolean => key.replace(/^tool[.:]/, '').startsWith(`${program.bin}.`);
  return [...files, 'pyproject.toml', 'setup.cfg', 'tox.ini'].flatMap((file): [string, [string, unknown][]][] => {
    const entries = entriesOf(readSettings(directory, file));
    if (files.includes(file)) return directory.source.isFile(path.join(directory.cwd, file)) ? [[file, entries]] : [];
    return entries.some(isOwn) ? [[file, entries.filter(isOwn)]] : [];
  });
}

/** The first file that has settings for the tool. */
export function configOf(directory: ConfigLocation, tool: PythonTool): string | undefined {
  return settingsByFile(directory, tool)[0]?.[0];
}

/** Every value that the tool's configs give to these keys, in any section. `_` and `-` are alike in a key. */
export function settingOf(directory: ConfigLocation, tool: PythonTool, ...names: readonly string[]): string[] {
  return settingsByFile(directory, tool)
    .flatMap(([, entries]) => entries)
    .filter(([key]) => names.includes(key.replace(/.*\./, '').replaceAll('_', '-')))
    .flatMap(([, value]) => [value].flat().flatMap((item) => String(item).split(/[\s,]+/)))
    .filter((item) => item !== '');
}

export const HOOKS_FILE = '.pre-commit-config.yaml';

export function hookIn(config: unknown, id: string): unknown {
  return [valueAt(config, 'repos')]
    .flat()
    .flatMap((repo) => valueAt(repo, 'hooks'))
    .find((hook) => valueAt(hook, 'id') === id);
}

/** The tool's hook in the config of pre-commit, which installs its own copy. */
export function hookOf({ cwd, source }: ConfigLocation, { bin }: ProgramSpec): unknown {
  return hookIn(tryReadConfig(path.join(cwd, HOOKS_FILE), source), bin);
}
