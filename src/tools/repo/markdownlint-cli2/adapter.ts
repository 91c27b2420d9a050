import path from 'node:path';

import { matcher } from '../../../lib/fs/globs.ts';
import { flagValue } from '../../../lib/process/arguments.ts';
import { stringsIn, valueAt } from '../../../lib/unknown.ts';
import { UserError } from '../../../model/errors.ts';
import type { Finding } from '../../../model/finding.ts';
import { OUT_DIR } from '../../../model/names.ts';
import type { Reads } from '../../../model/plan.ts';
import type { AdapterDefinition, Invocation, ParseInput, RunContext, Scope, ToolReport } from '../../adapter.ts';
import { tryReadConfig } from '../../shared/config-reader.ts';
import {
  allSettings,
  hasSetting,
  isTurnedOn,
  isUnparsed,
  loadSettings,
  settingAt,
  type ToolSettings,
} from '../../shared/config-settings.ts';
import { excludeWith } from '../../shared/exclude.ts';
import { notInHiddenDirectories } from '../../shared/hidden-directories.ts';
import { sizesIn } from '../../shared/measures.ts';
import { shortfall, wholeLines, withoutNumbers } from '../../shared/parsing.ts';
import { DATA_FILES, MARKDOWN_FILES, SCRIPT_FILES } from '../../shared/reads.ts';

const FINDING = /^(.+?):(\d+)(?::(\d+))? (?:(error|warning) )?([\w-]+(?:\/[\w-]+)*) (.*)$/;
const CONFIG = /(^|\/)\.markdownlint(-cli2)?\.\w+$/;
/** The files of options that are not code, in the order that markdownlint-cli2 looks for them. */
const DATA_CONFIGS = ['.markdownlint-cli2.jsonc', '.markdownlint-cli2.yaml'];
/** The options that name modules to load. */
const CODE_OPTIONS = ['customRules', 'markdownItPlugins', 'outputFormatters'];

/**
 * markdownlint-cli2 lints these unless it is told not to. They go last, since a negation applies only to earlier globs.
 */
const NEVER_LINTED = ['#**/node_modules', `#${OUT_DIR}`];

function defaultArgs({ cwd, packageJson }: Scope): string[] {
  const options =
    DATA_CONFIGS.map((name) => tryReadConfig(path.join(cwd, name))).find(Boolean) ??
    valueAt(packageJson?.raw, 'markdownlint-cli2');
  const globs = stringsIn(valueAt(options, 'globs'));
  return globs.length > 0 ? ['--no-globs', ...globs] : ['**/*.md'];
}

/** Rules whose first brackets name the link, element or word at fault. Those of the rest quote the text around it. */
const NAMES_THE_FAULT = /^MD0(11|33|34|44|51|52|53|59)\b/;

function identityOf(rule: string, message: string): Pick<Finding, 'stableMessage' | 'sizes' | 'detail'> {
  const [, description = '', inBrackets] =
    /^(.*?)(?: \[(?:Context: )?(.*?)\]?(?: \[Context: .*)?)?$/.exec(message) ?? [];
  return {
    stableMessage: withoutNumbers(description),
    sizes: rule.startsWith('MD013') ? sizesIn(message, /Actual: (\d+)/) : undefined,
    // The words of a link may change, while its fragment is what is missing.
    detail: NAMES_THE_FAULT.test(rule) ? inBrackets?.replace(/^"(?:\[.*\](?=\(#))?(.*)"$/, '$1') : undefined,
  };
}

function parse({ text, stdout = '', args, exitCode }: ParseInput): ToolReport {
  const findings = wholeLines(text)
    .filter((line) => line.trim() !== '' && !/^\((node:\d+\)|Use `node)/.test(line))
    .map((line): Finding => {
      const [, file, row, column, severity, rule = '', message = ''] = FINDING.exec(line) ?? [];
      if (file === undefined) throw new Error(line);
      return {
        file,
        line: Number(row),
        column: column ? Number(column) : undefined,
        rule,
        message,
        gates: severity !== 'warning',
        ...identityOf(rule, message),
      };
    });
  // Files that are named one by one may all be ignored, but a glob that matches nothing is a mistake.
  const matchedNothing =
    /^Linting: 0 file/m.test(stdout) && globsIn(args).some((glob) => !isNegated(glob) && glob.includes('*'));
  if (matchedNothing) return { findings, incomplete: 'markdownlint-cli2 found no Markdown file to check' };
  // A config can hide the summary, and on a pass it can send the warnings to a formatter of its own.
  const counted = exitCode === 0 ? 0 : Number(/^Summary: (\d+) /m.exec(stdout)?.[1] ?? 0);
  return { findings, incomplete: shortfall('markdownlint-cli2', counted, findings.length) };
}

function loadsCode({ files, cwd, args }: Invocation): boolean {
  if (args.includes('--config')) return true;
  const configs = files.filter((file) => CONFIG.test(file)).map((file) => loadSettings(path.join(cwd, file)));
  return configs.some((config) => isUnparsed(config) || CODE_OPTIONS.some((option) => hasSetting(config, option)));
}

const isNegated = (glob: string): boolean => /^[!#]/.test(glob);
const globsIn = (args: readonly string[]): string[] => args.filter((arg) => !arg.startsWith('--'));

/** Whether the arguments hold every glob that the run uses, and those name only Markdown files. */
function lintsOnlyMarkdown({ args, cwd }: Invocation): boolean {
  const configs = DATA_CONFIGS.map((name) => loadSettings(path.join(cwd, name)));
  const hasOwnGlobs = configs.some((config) => isUnparsed(config) || hasSetting(config, 'globs'));
  return (
    (args.includes('--no-globs') || !hasOwnGlobs) &&
    globsIn(args).every((glob) => isNegated(glob) || /^[^:]*\.(md|markdown)$/.test(glob))
  );
}

/** The `gitignore` option is `true` for every `.gitignore`, or else a glob of the files to obey. */
function skippedDirectories(invocation: Invocation): string[] {
  const options = DATA_CONFIGS.map((name) => loadSettings(path.join(invocation.cwd, name))).find(Boolean);
  const option = settingAt(options, 'gitignore');
  if (option === true) return notInHiddenDirectories(invocation);
  return option === '.gitignore' ? notInHiddenDirectories({ ...invocation, files: [option] }) : [];
}

function reads(invocation: Invocation): Reads {
  if (loadsCode(invocation)) return { kind: 'analyser', loadsCode: true };
  if (!lintsOnlyMarkdown(invocation)) return { kind: 'analyser', ignored: ['**'] };
  return {
    kind: 'analyser',
    never: [SCRIPT_FILES],
    ignored: [MARKDOWN_FILES, '**/.markdownlint*', ...skippedDirectories(invocation)],
  };
}

/** The files are passed as globs, since a literal `:path` would bypass the tool's `gitignore` option. */
function argsForFiles(files: readonly string[], invocation: Invocation): string[] | 'none' | undefined {
  if (loadsCode(invocation) || !lintsOnlyMarkdown(invocation)) return undefined;
  const globs = globsIn(invocation.args);
  const negations = globs.filter(isNegated);
  // A glob after a negation can bring files back, which the narrowed arguments cannot express.
  const areNegationsLast = globs.slice(globs.length - negations.length).every(isNegated);
  if (!areNegationsLast) return undefined;
  const chosen = files.filter(matcher(globs.filter((glob) => !isNegated(glob))));
  // markdownlint-cli2 turns backslashes into slashes, so a name that needs escaping cannot be given as a glob.
  if (chosen.some((file) => /^[-#:]|[!*?|\\()[\]{}]/.test(file))) return undefined;
  return chosen.length === 0 ? 'none' : ['--no-globs', ...chosen, ...negations];
}

/** `--configPointer` can select any table of the file that `--config` names. */
function setsFixInAnyTable(config: ToolSettings = {}): boolean {
  return isTurnedOn(config, 'fix') || allSettings(config).some(([key, value]) => key === 'fix' && value === true);
}

function configThatFixes({ cwd, files, args, packageJson }: Invocation): string | undefined {
  if (valueAt(packageJson?.raw, 'markdownlint-cli2', 'fix') === true) return 'package.json';
  const found = files.find((file) => CONFIG.test(file) && isTurnedOn(loadSettings(path.join(cwd, file)), 'fix'));
  if (found !== undefined) return found;
  const named = flagValue(args, '--config');
  return named !== undefined && setsFixInAnyTable(loadSettings(path.resolve(cwd, named))) ? named : undefined;
}

/** No flag overrides a config that turns fixing on, and a check must not edit files. */
function run(context: RunContext, argv: readonly string[]): Promise<number> {
  const config = configThatFixes(context);
  if (config !== undefined)
    throw new UserError(
      `${config} sets "fix", so the check would edit files. Remove that: "checkride fix" makes the fixes.`,
    );
  return context.exec([...argv, ...NEVER_LINTED]);
}

export const markdownlintAdapter: AdapterDefinition = {
  slot: 'docs',
  description: 'Markdown style (markdownlint-cli2)',
  detect: {
    packages: ['markdownlint-cli2'],
    // Other tools read these files too, so they count only when no other is detected.
    when: ({ files }) => files.find((file) => /^\.markdownlint\.\w+$/.test(file)),
  },
  program: { bin: 'markdownlint-cli2', npm: 'markdownlint-cli2', mise: ['markdownlint-cli2', 'npm:markdownlint-cli2'] },
  args: defaultArgs,
  unavailable: ({ files }) =>
    files.some((file) => /\.(md|mdx|markdown)$/i.test(file)) ? undefined : 'no Markdown files',
  dropFlags: ['--fix', '--format'],
  fixArgs: ({ args }) => ['--fix', ...args, ...NEVER_LINTED],
  run,
  exclude: excludeWith((glob) => `#${glob}/**`),
  output: { from: 'stderr', format: 'text' },
  parse,
  baseline: true,
  reads,
  perFile: { configs: [DATA_FILES, '**/.markdownlint*'], args: argsForFiles },
};
