import path from 'node:path';

import * as z from 'zod/mini';

import { DISK, type FileSource } from '../../../lib/fs/file-source.ts';
import { isFile, statOf } from '../../../lib/fs/files.ts';
import { matcher } from '../../../lib/fs/globs.ts';
import { flagValue } from '../../../lib/process/arguments.ts';
import { isRecord, stringsIn, valueAt } from '../../../lib/unknown.ts';
import type { Finding } from '../../../model/finding.ts';
import type { Reads } from '../../../model/plan.ts';
import type { AdapterDefinition, Invocation, ParseInput, ToolReport } from '../../adapter.ts';
import { tryReadConfig } from '../../shared/config-reader.ts';
import { allSettings, hasSetting, isUnparsed, loadSettings, type ToolSettings } from '../../shared/config-settings.ts';
import { measured, quotedWithDigits } from '../../shared/measures.ts';
import { besidePackage, PLATFORM } from '../../shared/native.ts';
import { parseJson } from '../../shared/parsing.ts';
import { asOperand, userConfigs } from '../../shared/reads.ts';
import { mayEscapeWalk } from '../../shared/walk.ts';

export const RUMDL_CONFIGS = ['.rumdl.toml', 'rumdl.toml', '.config/rumdl.toml'];
/** Every file that rumdl may take settings from, including those of other tools. */
const ANY_CONFIG = ['**/{.,}rumdl.toml', '**/pyproject.toml', '**/{.,}markdownlint*', '**/.editorconfig'];
const RUMDL_FILES = '**/*.{[mM][dD],markdown,mdx,mkd,mkdn,mdown,mdwn,qmd,[rR]md}';

/** These rules read other files, to check the fragments and the targets of links. */
const CROSS_FILE_RULES = ['MD051', 'MD057'];
/** Settings that cannot make one file's verdict depend on another, or a named file differ from a found one. */
const PLAIN_SETTING = /^(disable|exclude|line[-_]length|cache|fixable|unfixable)$/;

const SEVERITIES = ['info', 'warning', 'error'];

const Warnings = z.array(
  z.object({
    file: z.string(),
    line: z.number(),
    column: z.number(),
    rule: z.string(),
    message: z.string(),
    severity: z.string(),
  }),
);

function parse({ text, stderr, args }: ParseInput): ToolReport {
  const failsOn = flagValue(args, '--fail-on') ?? 'info';
  const tolerated = SEVERITIES.slice(0, Math.max(0, SEVERITIES.indexOf(failsOn)));
  // Version 0.1 says this in place of a report.
  const warnings = text.startsWith('No markdown files found') ? [] : parseJson(text, Warnings);
  const findings = warnings.map(({ severity, ...warning }): Finding => ({
    ...warning,
    ...measured(warning.message, /^Line length (\d+) exceeds/),
    detail: quotedWithDigits(warning.message),
    gates: !tolerated.includes(severity.toLowerCase()) && failsOn !== 'never',
  }));
  const isWhole = args.every((arg) => arg === '.');
  return {
    findings,
    incomplete:
      isWhole && /No markdown files/.test(text + stderr) ? 'rumdl found no Markdown file to check' : undefined,
  };
}

/** Whether the only config is at the root, and enables nothing that makes one file's result depend on another. */
function checksEachFileAlone({ cwd, files, args }: Invocation): boolean {
  const name = RUMDL_CONFIGS.find((config) => isFile(path.join(cwd, config)));
  const config = name && tryReadConfig(path.join(cwd, name));
  const settings = valueAt(config, 'global');
  if (!isRecord(config) || !isRecord(settings) || args.some((arg) => arg !== '.')) return false;
  const isOtherConfig = (file: string): boolean =>
    file !== name &&
    !file.endsWith('.editorconfig') &&
    (!file.endsWith('pyproject.toml') || hasRumdlTable(path.join(cwd, file)));
  return (
    Object.keys(config).every((key) => /^(global|MD\d+)$/.test(key) && !CROSS_FILE_RULES.includes(key)) &&
    Object.keys(settings).every((key) => PLAIN_SETTING.test(key)) &&
    CROSS_FILE_RULES.every((rule) => stringsIn(settings['disable']).includes(rule)) &&
    !files.filter(matcher(ANY_CONFIG)).some(isOtherConfig)
  );
}

function hasRumdlTable(pyproject: string, source: FileSource = DISK): boolean {
  return hasSetting(loadSettings(pyproject, source), 'tool', 'rumdl');
}

/** Whether a config may start other programs on code blocks, or inherit from a file anywhere. */
function mayReachOut(config: ToolSettings): boolean {
  return isUnparsed(config) || allSettings(config).some(([key]) => /^(code[-_]block[-_]tools|extends)$/.test(key));
}

function reads(invocation: Invocation): Reads | undefined {
  const outside = [
    ...RUMDL_CONFIGS,
    'pyproject.toml',
    '.editorconfig',
    '.ignore',
    ...userConfigs(invocation, ...[...RUMDL_CONFIGS, 'pyproject.toml'].map((name) => `rumdl/${name}`)),
    '~/rumdl.toml',
    '~/.rumdl.toml',
  ];
  const common = { kind: 'analyser', env: ['RUMDL_*', 'XDG_*'], outside } as const;
  const settingsFiles = [...ANY_CONFIG, '**/.{git,}ignore'];
  if (checksEachFileAlone(invocation))
    return { ...common, only: [RUMDL_FILES, ...settingsFiles], ignored: settingsFiles };
  const configs = [...RUMDL_CONFIGS, 'pyproject.toml'].flatMap(
    (name) => loadSettings(path.join(invocation.cwd, name)) ?? [],
  );
  const reachesOut = configs.some(mayReachOut) || invocation.args.some((arg) => /^(\/|\.\.)|=(\/|\.\.)/.test(arg));
  return reachesOut ? undefined : { ...common, ignored: [RUMDL_FILES, ...settingsFiles], namesOfIgnored: true };
}

function argsForFiles(files: readonly string[], invocation: Invocation): string[] | 'none' | undefined {
  if (!checksEachFileAlone(invocation)) return undefined;
  const markdown = files.filter(matcher([RUMDL_FILES]));
  if (markdown.some((file) => mayEscapeWalk(file, invocation) || !file.endsWith('.md'))) return undefined;
  return markdown.length === 0 ? 'none' : markdown.map(asOperand);
}

/** Some releases ship the binary without its executable bit. The shim sets it, so it must run until then. */
function native(packageDir: string): string | undefined {
  const program = besidePackage(packageDir, `@rumdl/cli-${PLATFORM}/rumdl`);
  return program && (statOf(program)?.mode ?? 0) & 0o100 ? program : undefined;
}

export const rumdlAdapter: AdapterDefinition = {
  slot: 'docs',
  description: 'Markdown style (rumdl)',
  detect: {
    packages: ['rumdl'],
    when: ({ cwd, source }) => (hasRumdlTable(path.join(cwd, 'pyproject.toml'), source) ? 'pyproject.toml' : undefined),
  },
  program: { bin: 'rumdl', npm: 'rumdl', native, mise: ['rumdl', 'npm:rumdl'], python: 'rumdl' },
  subcommand: ['check'],
  reportArgs: ['--output-format=json', '--no-cache'],
  args: ['.'],
  dropFlags: [
    '--fix',
    '-f',
    '--diff',
    '--watch',
    '-w',
    '--output-format=',
    '--output=',
    '-o=',
    '--no-cache',
    '--stderr',
    '--silent',
    '-s',
    '--quiet',
    '-q',
    '--statistics',
    '--verbose',
    '-v',
  ],
  fixArgs: ({ args }) => ['check', '--fix', '--no-cache', ...args],
  output: { from: 'stdout', format: 'json' },
  parse,
  baseline: true,
  reads,
  perFile: { configs: ANY_CONFIG, args: argsForFiles },
};
