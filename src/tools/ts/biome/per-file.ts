import path from 'node:path';

import { hasFlag } from '../../../lib/process/arguments.ts';
import { narrowedTo, splitArgs } from '../../../lib/process/operands.ts';
import { isRecord, stringAt } from '../../../lib/unknown.ts';
import { packageDirectories } from '../../../project/find-upward.ts';
import type { Invocation, PerFile } from '../../adapter.ts';
import { isUnparsed, loadSettings } from '../../shared/config-settings.ts';
import { BIOME_CONFIGS } from './config.ts';

const SWITCHES = /^--(error-on-warnings|no-errors-on-unmatched|skip-(parse-)?errors)$/;

function argsForFiles(files: readonly string[], args: readonly string[]): string[] | 'none' | undefined {
  const lenient = ['--no-errors-on-unmatched', '--files-ignore-unknown=true'].filter(
    (flag) => !hasFlag(args, flag.replace(/=.*/, '')),
  );
  const { flags, operands } = splitArgs([...lenient, ...args], SWITCHES);
  return narrowedTo(files, { flags, operands: operands.length > 0 ? operands : ['.'] });
}

export const formatPerFile: PerFile = {
  // A config may extend any JSON file.
  configs: ['**/*.{json,jsonc}', '**/.{editorconfig,gitignore,ignore}'],
  args: (files, { args }) => argsForFiles(files, args),
};

/** The versions for which `CROSS_FILE_RULES` is complete. A rule becomes stable only in a minor release. */
const KNOWN_VERSIONS = /^(1\.|2\.[0-6]\.)/;

/** The stable rules of the domains `project` and `types`, which follow imports into other files. */
export const CROSS_FILE_RULES: ReadonlySet<string> = new Set([
  'noDeprecatedImports',
  'noImportCycles',
  'noPrivateImports',
  'noUndeclaredDependencies',
  'noUnnecessaryConditions',
  'noUnresolvedImports',
  'noUntrustedLicenses',
  'useArrayFind',
  'useArraySortCompare',
  'useConsistentEnumValueType',
  'useImportExtensions',
  'useJsonImportAttributes',
]);
const SINGLE_FILE_DOMAINS = /^(react|next|solid|qwik|vue|test)$/;
const GROUPS = /^(a11y|complexity|correctness|performance|security|style|suspicious)$/;

const isOff = (setting: unknown): boolean => /^(off|none|false)$/.test(stringAt(setting, 'level') ?? String(setting));
const settingsIn = (table: unknown): [string, unknown][] =>
  Object.entries(Object(table)).filter(([, setting]) => !isOff(setting));

/** Whether a setting, at any depth, may turn on a rule that reads another file. */
function mayCrossFiles([key, value]: [string, unknown]): boolean {
  if (key === 'domains') return settingsIn(value).some(([domain]) => !SINGLE_FILE_DOMAINS.test(domain));
  if (key === 'nursery' || key === 'plugins') return settingsIn(value).length > 0;
  if (key === 'extends') return value !== '//' && settingsIn(value).length > 0;
  if (key === 'preset') return value !== 'recommended';
  if (CROSS_FILE_RULES.has(key) || key === 'all') return true;
  return isRecord(value) || Array.isArray(value) ? settingsIn(value).some(mayCrossFiles) : GROUPS.test(key);
}

function checksEachFileAlone(invocation: Invocation): boolean {
  const { cwd, files, version = '', env } = invocation;
  const nested = files.filter((file) => BIOME_CONFIGS.includes(path.basename(file)));
  const configs = [
    ...packageDirectories(invocation).flatMap((directory) => BIOME_CONFIGS.map((name) => path.join(directory, name))),
    ...nested.map((file) => path.join(cwd, file)),
  ];
  const loaded = configs.flatMap((file) => loadSettings(file) ?? []);
  if (loaded.some(isUnparsed)) return false;
  const found = loaded.map(({ data }) => data).filter(isRecord);
  const isKnown = KNOWN_VERSIONS.test(version) && found.length > 0 && !env['BIOME_CONFIG_PATH'];
  return isKnown && !found.flatMap(settingsIn).some(mayCrossFiles);
}

/** Whether a rule that reads other files may be on. A flag such as `--only` can turn one on. */
export function mayFollowImports(invocation: Invocation): boolean {
  const hasOtherFlag = invocation.args.some(
    (arg) => arg.startsWith('-') && !SWITCHES.test(arg) && arg !== '--files-ignore-unknown=true',
  );
  return hasOtherFlag || !checksEachFileAlone(invocation);
}

export const lintPerFile: PerFile = {
  configs: formatPerFile.configs,
  args(files, invocation) {
    const { args } = invocation;
    if (mayFollowImports(invocation)) return undefined;
    const command = asksForAssists(args) ? args.slice(0, 1) : [];
    const narrowed = argsForFiles(files, args.slice(command.length));
    return Array.isArray(narrowed) ? [...command, ...narrowed] : narrowed;
  },
};

/** Arguments that start with `check` or `ci` also ask for the assists, such as sorted imports. */
export function asksForAssists([first]: readonly string[]): boolean {
  return first === 'check' || first === 'ci';
}
