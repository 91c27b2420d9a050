import path from 'node:path';

import * as z from 'zod/mini';

import { readText } from '../../../lib/fs/files.ts';
import { ancestorsOf } from '../../../lib/fs/paths.ts';
import { flagValue } from '../../../lib/process/arguments.ts';
import type { Finding } from '../../../model/finding.ts';
import { OUT_DIR, STATE_DIR } from '../../../model/names.ts';
import type { Reads } from '../../../model/plan.ts';
import type { ProgramSpec } from '../../../model/program.ts';
import { GO, GO_OFFLINE } from '../../../toolchain/go-modules.ts';
import type { AdapterDefinition, Invocation, ParseInput, RunContext, ToolReport } from '../../adapter.ts';
import { parseJson, withoutNumbers } from '../../shared/parsing.ts';
import { compilerErrors, missingModules } from '../shared/compiler-errors.ts';
import { affectedPackages, ALL_PACKAGES, analyserReads, withMembers } from '../shared/packages.ts';
import { pinOf } from '../shared/pinned.ts';

const TOOL: ProgramSpec = {
  bin: 'golangci-lint',
  mise: ['golangci-lint'],
  goTool: 'github.com/golangci/golangci-lint/v2/cmd/golangci-lint',
};
export const CONFIGS = ['.golangci.yml', '.golangci.yaml', '.golangci.toml', '.golangci.json'];

/** By default it shows a few findings of each kind, and one a line. */
const EVERY_FINDING = ['--max-same-issues=0', '--max-issues-per-linter=0', '--uniq-by-line=false'];

/** A config can send any of these to a file in the project. */
const NO_OTHER_REPORTS = ['text', 'tab', 'html', 'checkstyle', 'code-climate', 'junit-xml', 'teamcity', 'sarif'].map(
  (format) => `--output.${format}.path=`,
);

/** Linters whose messages hold sizes, counts or line numbers. */
const MEASURING = /^(cyclop|dupl|funlen|gocognit|goconst|gocyclo|lll|maintidx|nestif|revive)$/;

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

/** Each major version spells these differently. Some builds have no version number, so the help is what tells. */
async function reportFlags(context: RunContext): Promise<string[]> {
  const { reportFile, version = '' } = context;
  const current = [`--output.json.path=${reportFile}`, '--path-mode=abs', ...NO_OTHER_REPORTS];
  if (/^2\.[1-9]/.test(version)) return current;
  const flags = [...current, `--out-format=json:${reportFile}`];
  const { stdout } = await context.capture(['run', '--help']);
  return flags.filter((flag) => stdout.includes(flag.replace(/=.*/s, ' ')));
}

async function run(context: RunContext, argv: readonly string[]): Promise<number> {
  const args = ['run', ...(await reportFlags(context)), ...withMembers(argv.slice(1), context)];
  // Its shared cache answers with the paths of whichever checkout first had the same code.
  return context.exec(args, { env: { GOLANGCI_LINT_CACHE: context.stateDir } });
}

function parse({ text, stderr }: ParseInput): ToolReport {
  const { Issues: issues, Report: report } = parseJson(text, Report);
  const findings = (issues ?? []).flatMap(({ FromLinter: rule, Text: message, Pos: at }): Finding[] => {
    const relayed = rule === 'typecheck' ? compilerErrors(message) : [];
    if (relayed.length > 0) return relayed;
    const stableMessage = MEASURING.test(rule) ? withoutNumbers(message) : undefined;
    return [
      {
        file: at.Filename || null,
        line: at.Line || null,
        column: at.Column || undefined,
        rule,
        message,
        gates: true,
        stableMessage,
      },
    ];
  });
  const isBroken = issues?.some(({ FromLinter }) => FromLinter === 'typecheck');
  const failure = isBroken ? 'the code does not compile, so golangci-lint stopped early' : report.Error || undefined;
  return { findings, incomplete: failure && (missingModules(text + stderr) ?? failure) };
}

function configText({ cwd, args }: Invocation): string {
  const named = flagValue(args, '--config', '-c');
  const files = named
    ? [path.resolve(cwd, named)]
    : ancestorsOf(cwd).flatMap((at) => CONFIGS.map((name) => path.join(at, name)));
  return files.map((file) => readText(file) ?? '').join('\n');
}

function reads(invocation: Invocation): Reads | undefined {
  const config = configText(invocation);
  const comparesWithGit =
    /\bnew(-from-[\w-]+)?["']?\s*[:=]/.test(config) || invocation.args.some((arg) => /^(-n$|--new)/.test(arg));
  const loadsPlugins = /\bcustom["']?\s*[:=.\]]/.test(config);
  if (comparesWithGit || loadsPlugins || flagValue(invocation.args, '--config', '-c')?.match(/^(\/|\.\.)/))
    return undefined;
  return analyserReads(invocation, {
    never: config.includes('.md') ? [] : undefined,
    outside: [...CONFIGS, ...CONFIGS.map((name) => `~/${name}`)],
  });
}

export const golangciLintAdapter: AdapterDefinition = {
  slot: 'lint',
  description: 'Lint rules (golangci-lint)',
  detect: { when: pinOf(TOOL) },
  program: TOOL,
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
  affected: async (changed, context) =>
    configText(context).includes('build-tags') ? undefined : affectedPackages(changed, context),
};
