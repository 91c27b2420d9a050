import path from 'node:path';

import * as z from 'zod/mini';

import { valueAt } from '../../../lib/unknown.ts';
import type { Finding } from '../../../model/finding.ts';
import { BASELINE_FILE, OUT_DIR, RUNTIME_DIR } from '../../../model/names.ts';
import type { Reads } from '../../../model/plan.ts';
import { findGitRoot } from '../../../project/root.ts';
import type { AdapterDefinition, Invocation, ParseInput, Scope, ToolReport } from '../../adapter.ts';
import { hasSetting, isUnparsed, loadSettings, settingAt, type ToolSettings } from '../../shared/config-settings.ts';
import { excludeWith } from '../../shared/exclude.ts';
import { parseJson, wholeLines } from '../../shared/parsing.ts';
import { asOperand } from '../../shared/reads.ts';
import { mayEscapeWalk } from '../../shared/walk.ts';

export const TYPOS_CONFIGS = ['typos.toml', '_typos.toml', '.typos.toml'];
/** Files that tools share, and the tables in each that may hold the config of typos. */
const SHARED_TABLES: Readonly<Record<string, readonly string[][]>> = {
  'pyproject.toml': [['tool', 'typos']],
  'Cargo.toml': [
    ['workspace', 'metadata', 'typos'],
    ['package', 'metadata', 'typos'],
  ],
};
const SHARED_FILES = Object.keys(SHARED_TABLES);
const ALL_CONFIGS = [...TYPOS_CONFIGS, ...SHARED_FILES];

/** The settings under `[files]` that can make it check git-ignored files. */
const IGNORE_SETTINGS = ['ignore-files', 'ignore-vcs', 'ignore-global', 'ignore-parent'];

/** The baseline is among these because it quotes each typo that it holds. */
const NEVER_CHECKED = ['.git', 'node_modules', OUT_DIR, RUNTIME_DIR, BASELINE_FILE].map((name) => `--exclude=${name}`);

const Message = z.union([
  z.object({
    type: z.literal('typo'),
    path: z.string(),
    line_num: z.optional(z.number()),
    byte_offset: z.number(),
    typo: z.string(),
    corrections: z.nullable(z.array(z.string())),
  }),
  z.object({ type: z.literal('error'), path: z.optional(z.string()), msg: z.string() }),
  z.object({ type: z.literal('binary_file') }),
]);

function parse({ text }: ParseInput): ToolReport {
  const messages = wholeLines(text).map((line) => parseJson(line, Message));
  const findings = messages
    .filter((message) => message.type === 'typo')
    .map(({ path: file, line_num: line, byte_offset: offset, typo, corrections }): Finding => {
      const advice = corrections?.length
        ? `should be ${corrections.map((word) => `"${word}"`).join(' or ')}`
        : 'is not allowed';
      const location =
        line === undefined ? { line: null, rule: 'typo-in-file-name' } : { line, column: offset + 1, rule: 'typo' };
      return { file, ...location, message: `"${typo}" ${advice}`, stableMessage: typo, gates: true };
    });
  const error = messages.find((message) => message.type === 'error');
  return { findings, incomplete: error && `typos could not read ${error.path ?? 'a file'}: ${error.msg}` };
}

/** The configs of typos in a file, if it has any. */
function configsIn({ cwd, source }: Scope, file: string): ToolSettings[] {
  const name = path.basename(file);
  const config = ALL_CONFIGS.includes(name) ? loadSettings(path.join(cwd, file), source) : undefined;
  if (!config) return [];
  const tables = SHARED_TABLES[name]?.filter((keys) => hasSetting(config, ...keys));
  return tables?.map((keys) => (isUnparsed(config) ? config : { data: valueAt(config.data, ...keys) })) ?? [config];
}

const isConfig = (scope: Scope, file: string): boolean => configsIn(scope, file).length > 0;
const rootConfigs = (scope: Scope): ToolSettings[] => ALL_CONFIGS.flatMap((name) => configsIn(scope, name));

function mayCheckIgnored(config: ToolSettings): boolean {
  return isUnparsed(config) || IGNORE_SETTINGS.some((key) => hasSetting(config, 'files', key));
}

/** Whether the arguments are only the defaults. Any other can name paths and configs anywhere. */
const hasUsualArgs = ({ args }: Invocation): boolean => args.every((arg) => arg === '--hidden' || arg === '.');

function reads(invocation: Invocation): Reads | undefined {
  if (invocation.args.some((arg) => /^(\/|\.\.)|=(\/|\.\.)/.test(arg))) return undefined;
  // typos honours `.gitignore` only inside a git repository.
  const obeysGit =
    hasUsualArgs(invocation) &&
    findGitRoot(invocation.cwd) !== undefined &&
    !rootConfigs(invocation).some(mayCheckIgnored);
  const configs = [...ALL_CONFIGS, '.ignore'];
  return { kind: 'analyser', ignored: obeysGit ? configs.map((name) => `**/${name}`) : ['**'], outside: configs };
}

/** typos checks a named file even when it is hidden, and uses the config nearest to it in place of the root's. */
function argsForFiles(files: readonly string[], invocation: Invocation): string[] | undefined {
  const { args } = invocation;
  const configs = rootConfigs(invocation);
  if (configs.some(isUnparsed)) return undefined;
  const skipsHidden =
    !args.includes('--hidden') && !configs.some((config) => settingAt(config, 'files', 'ignore-hidden') === false);
  const differs = (file: string): boolean => (skipsHidden && /(^|\/)\./.test(file)) || mayEscapeWalk(file, invocation);
  const hasNestedConfig = invocation.files.some((file) => file.includes('/') && isConfig(invocation, file));
  if (!hasUsualArgs(invocation) || hasNestedConfig || files.some(differs)) return undefined;
  return ['--force-exclude', ...files.map(asOperand)];
}

export const typosAdapter: AdapterDefinition = {
  slot: 'spell',
  description: 'Spelling (typos)',
  detect: { when: (scope) => SHARED_FILES.find((name) => isConfig(scope, name)) },
  program: { bin: 'typos', mise: ['typos', 'cargo:typos-cli'], python: 'typos' },
  reportArgs: ['--format=json', ...NEVER_CHECKED],
  args: (scope) =>
    rootConfigs(scope).some((config) => hasSetting(config, 'files', 'ignore-hidden')) ? [] : ['--hidden'],
  dropFlags: ['--format=', '--write-changes', '-w', '--diff', '--files', '--identifiers', '--words', '--color='],
  fixArgs: ({ args }) => ['--write-changes', ...NEVER_CHECKED, ...args],
  exclude: excludeWith((glob) => `--exclude=${glob}/**`),
  output: { from: 'stdout', format: 'jsonl' },
  findingExitCodes: [2],
  parse,
  advice: { typo: 'If a word is right, add word = "word" under [default.extend-words] in the typos config.' },
  baseline: true,
  reads,
  perFile: { configs: ALL_CONFIGS.map((name) => `**/${name}`), args: argsForFiles },
};
