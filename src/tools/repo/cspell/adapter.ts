import path from 'node:path';

import { nulSeparated, tryGit } from '../../../lib/git/git.ts';
import { flagValue, hasFlag } from '../../../lib/process/arguments.ts';
import { valueAt } from '../../../lib/unknown.ts';
import type { Finding } from '../../../model/finding.ts';
import type { Reads } from '../../../model/plan.ts';
import type { AdapterDefinition, Invocation, ParseInput, RunContext, Scope, ToolReport } from '../../adapter.ts';
import { baseNameMatcher } from '../../shared/config-names.ts';
import { isScriptConfig } from '../../shared/config-reader.ts';
import {
  hasSetting,
  isTurnedOn,
  isUnparsed,
  loadSettings,
  stringsInConfig,
  type ToolSettings,
} from '../../shared/config-settings.ts';
import { excludeWith } from '../../shared/exclude.ts';
import { notInHiddenDirectories } from '../../shared/hidden-directories.ts';
import { nonBlankLines } from '../../shared/parsing.ts';
import { asOperand, DATA_FILES, userConfigs } from '../../shared/reads.ts';
import { preloadVariables } from './preload.ts';

export const CSPELL_CONFIG_GLOB = '{.,}c{s,S}pell{.config,}.{json,jsonc,yaml,yml,toml,js,cjs,mjs,ts,mts,cts}';
const isConfigName = baseNameMatcher([CSPELL_CONFIG_GLOB]);

const FINDING = /^(.+):(\d+):(\d+) - ((.+?) \(.*?\))(.*)$/;

type CspellConfig = ToolSettings & { readonly file: string };

function configsOf({ files, cwd, packageJson }: Scope, args: readonly string[] = []): CspellConfig[] {
  const named = flagValue(args, '--config', '-c');
  // The first test spares most files the slower glob.
  const found = files.filter((file) => /cspell/i.test(file) && isConfigName(path.basename(file)));
  const load = (file: string): CspellConfig => {
    const config = loadSettings(path.resolve(cwd, file));
    const isManifest = path.basename(file) === 'package.json' && !isUnparsed(config);
    return isManifest ? { file, data: valueAt(config?.data, 'cspell') } : { file, ...config };
  };
  const inManifest = { file: 'package.json', data: valueAt(packageJson?.raw, 'cspell') };
  return [...[...found, ...(named ? [named] : [])].map(load), inManifest];
}

/** Globs on the command line would override the config's own `files`. */
function defaultArgs(scope: Scope): string[] {
  const atRoot = configsOf(scope).filter(({ file }) => !file.includes('/') || /^\.(config|vscode)\//.test(file));
  const namesFiles = atRoot.some((config) => hasSetting(config, 'files'));
  const decidesGitignore = atRoot.some((config) => hasSetting(config, 'useGitignore'));
  return [...(decidesGitignore ? [] : ['--gitignore']), ...(namesFiles ? [] : ['.'])];
}

function parse({ text, stderr, args }: ParseInput): ToolReport {
  const findings = nonBlankLines(text).map((line): Finding => {
    const [, file, row, column, issue = '', kind = '', advice] = FINDING.exec(line) ?? [];
    if (file === undefined) throw new Error(line);
    const rule = kind.toLowerCase().replaceAll(' ', '-');
    return {
      file,
      line: Number(row),
      column: Number(column),
      rule,
      message: issue + advice,
      gates: true,
      stableMessage: advice ? issue : undefined,
    };
  });
  const [, checked, issues, errors] =
    /Files checked: (\d+).*Issues found: (\d+) in \d+ files?(?: with (\d+) errors?)?/.exec(stderr) ?? [];
  if (issues === undefined) throw new Error('no summary line');
  if (errors !== undefined) return { findings, incomplete: 'cspell could not load its config, a dictionary or a file' };
  if (Number(issues) !== findings.length) throw new Error(`it counts ${issues} issues and lists ${findings.length}`);
  return {
    findings,
    incomplete: checked === '0' && !hasFlag(args, '--no-must-find-files') ? 'cspell found no file to check' : undefined,
  };
}

const isCode = ({ file }: CspellConfig): boolean => isScriptConfig(file);

function skipsIgnored(invocation: Invocation): boolean {
  const { args } = invocation;
  if (hasFlag(args, '--no-gitignore')) return false;
  return (
    hasFlag(args, '--gitignore') || configsOf(invocation, args).some((config) => isTurnedOn(config, 'useGitignore'))
  );
}

/**
 * cspell reads `.gitignore` but not git's exclude files. The cache never sees what those hide, so cspell must skip it
 * too.
 */
async function excludedByGit(context: RunContext): Promise<string[]> {
  if (!skipsIgnored(context)) return [];
  const ignoredBy = async (rules: string): Promise<string[]> =>
    nulSeparated((await tryGit(context, 'ls-files', '--others', '--ignored', '--directory', '-z', rules)) ?? '');
  const [all, known] = await Promise.all([
    ignoredBy('--exclude-standard'),
    ignoredBy('--exclude-per-directory=.gitignore'),
  ]);
  const knownNames = new Set(known);
  return all
    .filter((name) => !knownNames.has(name))
    .map((name) => `--exclude=/${name.replace(/\/$/, '').replaceAll(/[\s\\*?!()[\]{}]/g, '?')}`);
}

async function run(context: RunContext, argv: readonly string[]): Promise<number> {
  const excludes = await excludedByGit(context);
  // Code in a config may use cspell's modules in ways that the preload does not allow for.
  const env = configsOf(context, context.args).some(isCode) ? {} : preloadVariables(context);
  return context.exec([...argv.slice(0, 1), ...excludes, ...argv.slice(1)], { env });
}

function reads(invocation: Invocation): Reads | undefined {
  const configs = configsOf(invocation, invocation.args);
  const isBroken = configs.some((config) => isUnparsed(config) && !isCode(config));
  const namesUrl = configs.flatMap(stringsInConfig).some((text) => /https?:\/\//.test(text));
  if (isBroken || namesUrl) return undefined;
  const named = configs.flatMap(stringsInConfig).filter((text) => /^[^*]*\w\.\w+$/.test(text));
  return {
    kind: 'analyser',
    loadsCode: configs.some(isCode),
    ignored: skipsIgnored(invocation)
      ? ['**/*.{txt,dic,trie}', '**/*c{s,S}pell*', ...notInHiddenDirectories(invocation, named)]
      : ['**'],
    env: ['CSPELL_*'],
    outside: [
      'cspell.json',
      '.cspell.json',
      'cspell.config.yaml',
      'cspell.config.json',
      'cspell.yaml',
      ...userConfigs(invocation, 'cspell/cspell.json', 'configstore/cspell.json'),
      '~/Library/Preferences/cspell/cspell.json',
    ],
  };
}

/** cspell filters the files after `--file` by the same globs and ignore rules as a whole run. */
function argsForFiles(files: readonly string[], invocation: Invocation): string[] | undefined {
  const configs = configsOf(invocation, invocation.args);
  const strings = configs.flatMap(stringsInConfig).join('\n');
  const mayBeDictionary = (file: string): boolean => strings.includes(path.basename(file));
  if (configs.some(isUnparsed) || files.some(mayBeDictionary) || hasFlag(invocation.args, '--file', '--file-list'))
    return undefined;
  return [...invocation.args, '--no-must-find-files', '--file', ...files.map(asOperand)];
}

export const cspellAdapter: AdapterDefinition = {
  slot: 'spell',
  description: 'Spelling (cspell)',
  detect: { packages: ['cspell'] },
  program: { bin: 'cspell', npm: 'cspell', mise: ['cspell', 'npm:cspell'] },
  subcommand: ['lint'],
  reportArgs: ['--no-progress', '--no-color', '--no-cache', '--reporter=default', '--exclude=.check/**'],
  args: defaultArgs,
  dropFlags: [
    '--quiet',
    '--silent',
    '-s',
    '--no-summary',
    '--no-issues',
    '--no-exit-code',
    '--unique',
    '-u',
    '--words-only',
    '--show-context',
    '--fail-fast',
    '--color',
    '--cache',
    '--cache-location=',
    '--cache-strategy=',
    '--reporter=',
    '--issue-template=',
    '--verbose',
    '-v',
  ],
  run,
  exclude: excludeWith((glob) => `--exclude=${glob}/**`),
  output: { from: 'stdout', format: 'text' },
  parse,
  advice: { 'unknown-word': 'Correct the word or, if it is right, add it to "words" in the cspell config.' },
  baseline: true,
  reads,
  perFile: {
    configs: [DATA_FILES, '**/*.{txt,dic,trie,gz}', '**/*c{s,S}pell*', '**/*c{s,S}pell*/**'],
    args: argsForFiles,
  },
};
