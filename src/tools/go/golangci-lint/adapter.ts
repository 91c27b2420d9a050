import path from 'node:path';

import * as z from 'zod/mini';

import { isFile } from '../../../lib/fs/files.ts';
import { ancestorsOf } from '../../../lib/fs/paths.ts';
import { flagValue } from '../../../lib/process/arguments.ts';
import { entriesAtAnyDepth } from '../../../lib/unknown.ts';
import type { Finding } from '../../../model/finding.ts';
import { OUT_DIR, STATE_DIR } from '../../../model/names.ts';
import type { Reads } from '../../../model/plan.ts';
import type { ProgramSpec } from '../../../model/program.ts';
import { GO, GO_OFFLINE } from '../../../toolchain/go-modules.ts';
import type { AdapterDefinition, Invocation, ParseInput, RunContext, ToolReport } from '../../adapter.ts';
import { tryReadConfig } from '../../shared/config-reader.ts';
import { parseJson } from '../../shared/parsing.ts';
import { watchPackages } from '../shared/analyse.ts';
import { compilerErrors, missingModules } from '../shared/compiler-errors.ts';
import { affectedPackages, ALL_PACKAGES, analyserReads, withMembers } from '../shared/packages.ts';
import { pinOf } from '../shared/pinned.ts';
import { identityOf } from './identity.ts';

const PROGRAM: ProgramSpec = {
  bin: 'golangci-lint',
  mise: ['golangci-lint'],
  goTool: 'github.com/golangci/golangci-lint/v2/cmd/golangci-lint',
};
export const CONFIGS = ['.golangci.yml', '.golangci.yaml', '.golangci.toml', '.golangci.json'];

/** By default golangci-lint shows only a few findings of each kind, and only one for each line. */
const EVERY_FINDING = ['--max-same-issues=0', '--max-issues-per-linter=0', '--uniq-by-line=false'];

/** A config can write any of these reports into the project, so each is turned off. */
const NO_OTHER_REPORTS = ['text', 'tab', 'html', 'checkstyle', 'code-climate', 'junit-xml', 'teamcity', 'sarif'].map(
  (format) => `--output.${format}.path=`,
);

const BUILD_TAGS_KEY = /build-tags$/i;

const Report = z.object({
  Issues: z.nullable(
    z.array(
      z.object({
        FromLinter: z.string(),
        Text: z.string(),
        Pos: z.object({ Filename: z.string(), Line: z.number(), Column: z.number() }),
      }),
    ),
  ),
  Report: z.object({ Error: z.optional(z.string()) }),
});

/** Each major version spells the report flags differently. Some builds have no version number, so we ask `--help`. */
async function reportFlags(context: RunContext): Promise<string[]> {
  const { reportFile, version = '' } = context;
  const current = [`--output.json.path=${reportFile}`, '--path-mode=abs', ...NO_OTHER_REPORTS];
  if (/^2\.[1-9]/.test(version)) return current;
  const flags = [...current, `--out-format=json:${reportFile}`];
  const { stdout } = await context.capture(['run', '--help']);
  return flags.filter((flag) => stdout.includes(flag.replace(/=.*/s, ' ')));
}

/** The build tags of its arguments and configs, as `go list` takes them. */
function tagFlags(context: RunContext): string[] {
  const configured = (settingsOf(context) ?? []).filter(([key]) => BUILD_TAGS_KEY.test(key)).map(([, value]) => value);
  const tags = [...configured, flagValue(context.args, '--build-tags') ?? []].flat();
  return tags.length === 0 ? [] : [`-tags=${tags.join(',')}`];
}

async function run(context: RunContext, argv: readonly string[]): Promise<number> {
  if (context.useCache) await watchPackages(context, tagFlags(context));
  const args = ['run', ...(await reportFlags(context)), ...withMembers(argv.slice(1), context)];
  // Its shared cache answers with the paths of whichever checkout first had the same code.
  return context.exec(args, { env: { GOLANGCI_LINT_CACHE: context.stateDir } });
}

function parse({ text, stderr }: ParseInput): ToolReport {
  const { Issues: issues, Report: report } = parseJson(text, Report);
  const findings = (issues ?? []).flatMap(({ FromLinter: rule, Text: message, Pos: at }): Finding[] => {
    const relayed = rule === 'typecheck' ? compilerErrors(message) : [];
    if (relayed.length > 0) return relayed;
    return [
      {
        file: at.Filename || null,
        line: at.Line || null,
        column: at.Column || undefined,
        rule,
        message,
        gates: true,
        ...identityOf(rule, message),
      },
    ];
  });
  const isBroken = issues?.some(({ FromLinter }) => FromLinter === 'typecheck');
  const failure = isBroken ? 'the code does not compile, so golangci-lint stopped early' : report.Error || undefined;
  return { findings, incomplete: failure && (missingModules(text + stderr) ?? failure) };
}

/** Each key of the configs that may apply, at any depth, with its value. `undefined` when one cannot be parsed. */
function settingsOf({ cwd, args }: Invocation): [key: string, value: unknown][] | undefined {
  const named = flagValue(args, '--config', '-c');
  const found = ancestorsOf(cwd).flatMap((directory) => CONFIGS.map((name) => path.join(directory, name)));
  const configs = (named ? [path.resolve(cwd, named)] : found).filter(isFile).map((file) => tryReadConfig(file));
  return configs.includes(undefined) ? undefined : entriesAtAnyDepth(configs);
}

/** These keys make it compare with git, or load a plugin. Its keys ignore letter case. */
const PREVENTS_CACHING_KEY = /(^|\.)(new(-from-[\w-]+)?|custom)($|\.)/i;

function reads(invocation: Invocation): Reads | undefined {
  const { args } = invocation;
  const settings = settingsOf(invocation);
  const comparesWithGit = args.some((arg) => /^(-n$|--new)/.test(arg));
  const hasOutsideConfig = /^(\/|\.\.)/.test(flagValue(args, '--config', '-c') ?? '');
  if (!settings || settings.some(([key]) => PREVENTS_CACHING_KEY.test(key)) || comparesWithGit || hasOutsideConfig)
    return undefined;
  const namesMarkdown = settings.some(([, value]) => typeof value === 'string' && value.includes('.md'));
  return analyserReads(invocation, {
    never: namesMarkdown ? [] : undefined,
    outside: [...CONFIGS, ...CONFIGS.map((name) => `~/${name}`)],
  });
}

/** Build tags can bring in imports that the listing of affected packages would not show. */
function mayHaveBuildTags(invocation: Invocation): boolean {
  return settingsOf(invocation)?.some(([key]) => BUILD_TAGS_KEY.test(key)) ?? true;
}

export const golangciLintAdapter: AdapterDefinition = {
  slot: 'lint',
  description: 'Lint rules (golangci-lint)',
  detect: { when: pinOf(PROGRAM) },
  program: PROGRAM,
  alsoUses: [GO],
  subcommand: ['run'],
  reportArgs: [
    ...EVERY_FINDING,
    '--show-stats=false',
    '--allow-parallel-runners',
    '--fix=false',
    '--path-prefix=',
    '--issues-exit-code=1',
  ],
  args: [ALL_PACKAGES],
  dropFlags: [
    '--fix',
    '--out-format=',
    '--output.json.path=',
    '--max-same-issues=',
    '--max-issues-per-linter=',
    '--uniq-by-line',
    '--path-prefix=',
    '--path-mode=',
    '--issues-exit-code=',
  ],
  fixArgs: (invocation) => ['run', '--fix', ...EVERY_FINDING, ...withMembers(invocation.args, invocation)],
  // A fix must not come from the shared cache either: it would edit the other checkout.
  env: ({ root }) => ({
    ...GO_OFFLINE,
    GOLANGCI_LINT_CACHE: path.join(root, OUT_DIR, STATE_DIR, 'tools', 'golangci-lint-fix'),
  }),
  run,
  output: { from: 'file', format: 'json' },
  parse,
  baseline: true,
  reads,
  affected: async (changed, context) => (mayHaveBuildTags(context) ? undefined : affectedPackages(changed, context)),
};
