import fs from 'node:fs';
import path from 'node:path';

import { isFile, readText } from '../../../lib/fs/files.ts';
import { hasFlag } from '../../../lib/process/arguments.ts';
import { splitArgs } from '../../../lib/process/operands.ts';
import { valueAt } from '../../../lib/unknown.ts';
import { UserError } from '../../../model/errors.ts';
import { OUT_DIR } from '../../../model/names.ts';
import type { AdapterDefinition, Invocation, RunContext, Scope } from '../../adapter.ts';
import { parseAnyConfig } from '../../shared/config-reader.ts';
import { excludeWith } from '../../shared/exclude.ts';
import { fileList } from '../../shared/file-list.ts';
import { configuredAndInstalled } from '../shared/beside.ts';
import { afterSuppressions, parseReport, readResults, SYNTAX_RULE } from './report.ts';

const CODE = ['.js', '.cjs', '.mjs', '.ts'];

export const CONFIGS = [
  ...['', '.json', '.yaml', '.yml', ...CODE].flatMap((end) => [`.stylelintrc${end}`, `.config/stylelintrc${end}`]),
  ...CODE.map((end) => `stylelint.config${end}`),
];

export const SUPPRESSIONS_FILE = 'stylelint-suppressions.json';

/** Every flag but those that take a value. */
const SWITCHES =
  /^(?!(-[ci]|--(config(-basedir)?|custom-syntax|ignore-(path|pattern)|ip|max-warnings|mw|globby-options|go|suppress-location))$)/;

/** A dialect that the config has no syntax for fails loudly. Leaving it out could pass files that were never read. */
const STYLE_SHEET = /\.(css|pcss|scss|sass|less)$/;
const MARKUP = /\.(html|vue|svelte|astro)$/;
const READS_MARKUP = /^(postcss-html|stylelint-config-(.*-)?(html|vue))$/;

function styleFiles({ files, packageJson }: Scope): string[] {
  const readsMarkup = Object.keys(packageJson?.dependencies ?? {}).some((name) => READS_MARKUP.test(name));
  return files.filter((file) => STYLE_SHEET.test(file) || (readsMarkup && MARKUP.test(file)));
}

/** Given no path, it lints its empty input and passes. It knows nothing of `.gitignore`, so a glob is no default. */
const everyFile = fileList({ noun: 'style sheets', switches: SWITCHES, select: styleFiles });

const namesFiles = ({ args }: Invocation): boolean => splitArgs(args, SWITCHES).operands.length > 0;

/** The config that it applied, with its presets, going by the first file that it checked. */
async function appliedConfig(context: RunContext, report: string): Promise<unknown> {
  const file = readResults(report).find(({ ignored }) => !ignored)?.source;
  if (file === undefined) return undefined;
  const { flags } = splitArgs(context.args, SWITCHES);
  // It refuses a name that looks like a glob, and the file need not exist.
  const name = path.relative(context.cwd, file).replaceAll(/[*?!()[\]{}|\\]/g, '_');
  const { exitCode, stdout } = await context.capture([`./${name}`, ...flags, '--print-config']);
  // A config may print before it.
  const start = [...stdout.matchAll(/^\{$/gm)].at(-1)?.index;
  if (exitCode !== 0 || start === undefined) throw new UserError(`stylelint could not print its config for ${file}`);
  return JSON.parse(stdout.slice(start));
}

/** Finds it also in an override or a nested config, which the first file may not be under. */
async function hasFixingConfig({ cwd, files }: Scope): Promise<boolean> {
  const named = files.filter((file) => CONFIGS.some((name) => `/${file}`.endsWith(`/${name}`)));
  const configs = await Promise.all(named.map((file) => parseAnyConfig(readText(path.join(cwd, file)) ?? '', file)));
  return configs
    .flatMap((config) => [config, valueAt(config, 'overrides')].flat())
    .some((part) => valueAt(part, 'fix') === true);
}

async function run(context: RunContext, argv: readonly string[]): Promise<number> {
  const exitCode = await (namesFiles(context) ? context.exec(argv) : everyFile.run(context, argv));
  const report = readText(context.reportFile);
  if (!report) return exitCode;
  const config = await appliedConfig(context, report);
  // No flag turns it off.
  if (valueAt(config, 'fix') || (await hasFixingConfig(context))) {
    throw new UserError('the stylelint config sets "fix", which hides every fixable finding. Remove it.');
  }
  const maxWarnings = valueAt(config, 'maxWarnings');
  // Once there is an error, neither the report nor the exit code shows that this limit was passed.
  const amended = typeof maxWarnings === 'number' ? report.replace('{', `{"maxWarnings":${maxWarnings},`) : report;
  const suppresses = hasFlag(context.args, '--suppress-location') || isFile(path.join(context.cwd, SUPPRESSIONS_FILE));
  const outcome = exitCode === 2 && suppresses ? afterSuppressions(amended, context.args) : { text: amended, exitCode };
  if (outcome.text !== report) fs.writeFileSync(context.reportFile, outcome.text);
  return outcome.exitCode;
}

export const stylelintAdapter: AdapterDefinition = {
  slot: 'lint',
  description: 'Style sheet rules (stylelint)',
  secondary: true,
  detect: { beside: configuredAndInstalled(CONFIGS, 'stylelint') },
  program: { bin: 'stylelint', npm: 'stylelint' },
  // The report is on stdout up to version 15, then on stderr among Node's warnings. A config may turn the cache on,
  // and with it off stylelint deletes the cache file that it finds.
  reportArgs: ({ reportFile, scratchDir }) => [
    '--formatter=json',
    `--output-file=${reportFile}`,
    '--no-cache',
    `--cache-location=${path.join(scratchDir, 'cache')}`,
    `--ignore-pattern=${OUT_DIR}/`,
  ],
  // `--quiet` stays, since `--max-warnings` does not count what it hides.
  dropFlags: [
    '--fix',
    '--suppress',
    '--formatter=',
    '-f=',
    '--custom-formatter=',
    '--output-file=',
    '-o=',
    '--color',
    '--cache',
    '--cache-location=',
    '--cache-strategy=',
    '--compute-edit-info',
    '--cei',
  ],
  // `--fix` would take the next word for its mode.
  fixArgs: (invocation) => [...(namesFiles(invocation) ? invocation.args : everyFile.argsOf(invocation)), '--fix'],
  run,
  exclude: excludeWith((glob) => `--ignore-pattern=${glob}/**`),
  output: { from: 'file', format: 'json' },
  findingExitCodes: [2],
  parse: parseReport,
  advice: {
    [SYNTAX_RULE]:
      'A file that is not plain CSS needs a "customSyntax" in the stylelint config, or a line in .stylelintignore.',
  },
  baseline: true,
  reads: {
    kind: 'analyser',
    loadsCode: true,
    observed: true,
    outside: [...CONFIGS, 'package.json', '.browserslistrc', '~/.config/stylelint'],
  },
};
