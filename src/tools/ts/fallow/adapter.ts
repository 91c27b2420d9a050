import path from 'node:path';

import * as z from 'zod/mini';

import { readText, statOf } from '../../../lib/fs/files.ts';
import { isRecord, stringAt, stringsIn, valueAt } from '../../../lib/unknown.ts';
import type { Finding } from '../../../model/finding.ts';
import type { Reads } from '../../../model/plan.ts';
import type { ProgramSpec } from '../../../model/program.ts';
import type { AdapterDefinition, Invocation, ParseInput, RunContext, Scope, ToolReport } from '../../adapter.ts';
import {
  allSettings,
  isUnparsed,
  loadSettings,
  stringsInConfig,
  type ToolSettings,
} from '../../shared/config-settings.ts';
import { hiddenDirectories } from '../../shared/hidden-directories.ts';
import { besidePackage, PLATFORM } from '../../shared/native.ts';
import { parseJson } from '../../shared/parsing.ts';
import { DATA_FILES, pathsInVariables, SCRIPT_FILES } from '../../shared/reads.ts';
import { ignoredReadBy } from '../shared/loads/includes.ts';
import { filesAround, projectsAround, runWithLoads } from '../shared/loads/linter.ts';

export const FALLOW_CONFIGS = ['fallow.toml', '.fallow.toml', '.fallowrc.json', '.fallowrc.jsonc'];

/** The shim verifies the binary's signature and leaves a record. Only a binary with such a record is started directly. */
function verifiedBinary(packageDir: string): string | undefined {
  const records = ['', '-gnu', '-musl'].flatMap(
    (libc) => besidePackage(packageDir, `@fallow-cli/${PLATFORM}${libc}/.fallow-verified`) ?? [],
  );
  return records
    .map((record) => ({ binary: path.join(path.dirname(record), 'fallow'), text: readText(record) ?? '' }))
    .find(({ binary, text }) => text.includes(`"mtimeMs":${statOf(binary)?.mtimeMs},`))?.binary;
}

const configsOf = ({ cwd }: Scope): ToolSettings[] =>
  FALLOW_CONFIGS.flatMap((name) => loadSettings(path.join(cwd, name)) ?? []);

function mayBeTypeAware(config: ToolSettings): boolean {
  return isUnparsed(config) || allSettings(config).some(([key]) => /^type.?aware$/i.test(key));
}

/** A config can extend one from a URL or a package, which the cache does not watch. */
function mayExtendRemote(config: ToolSettings): boolean {
  return isUnparsed(config) || stringsInConfig(config).some((text) => /https:|npm:/.test(text));
}

/** It looks into some git-ignored directories by name, such as those of agents, so only a build's are left out. */
const BUILD_OUTPUT = /(^|\/)(dist|build|\.next)$/;

function reads(scope: Invocation): Reads | undefined {
  if (configsOf(scope).some(mayExtendRemote)) return undefined;
  const outputs = hiddenDirectories(scope).filter((glob) => BUILD_OUTPUT.test(glob));
  const projects = configsOf(scope).some(mayBeTypeAware) ? projectsAround(scope) : [];
  const loaded = ignoredReadBy(scope, projects, []).filter((glob) => !glob.startsWith('!'));
  return {
    kind: 'analyser',
    never: ['**/*.md'],
    ignored: [SCRIPT_FILES, DATA_FILES, ...outputs.map((glob) => `!${glob}`), ...loaded],
    env: ['FALLOW_*'],
    outside: [...FALLOW_CONFIGS, 'tsconfig.json', ...pathsInVariables(scope, 'FALLOW_COVERAGE')],
  };
}

/** It resolves each import, and reads the manifest of each dependency for its programs and its peers. */
function run(context: RunContext, argv: readonly string[]): Promise<number> {
  const hasTypes =
    configsOf(context).some(mayBeTypeAware) || context.args.some((arg) => arg.startsWith('--type-aware'));
  const manifests = filesAround(context, 'package.json');
  return runWithLoads(context, context.exec(argv), { reach: hasTypes ? ['entries', 'types'] : ['entries'], manifests });
}

/** What the `dead`, `dupes` and `health` adapters share. */
export const FALLOW_COMMON = {
  detect: { packages: ['fallow'] },
  // Only the shim can find the companion that type-aware analysis needs.
  program: (scope): ProgramSpec => ({
    bin: 'fallow',
    npm: 'fallow',
    native: configsOf(scope).some(mayBeTypeAware) ? undefined : verifiedBinary,
  }),
  // fallow's own cache is turned off, since it trusts modification times and is written in the project.
  reportArgs: ['--format=json', '--quiet', '--no-cache'],
  dropFlags: [
    '--format=',
    '-f=',
    '--quiet',
    '-q',
    '--no-cache',
    '--ci',
    '--summary',
    '--top=',
    '--output-file=',
    '-o=',
    '--sarif-file=',
    '--save-baseline=',
  ],
  output: { from: 'stdout', format: 'json' },
  run,
  baseline: true,
  reads,
} satisfies Partial<AdapterDefinition>;

const Report = z.looseObject({
  total_issues: z.number(),
  summary: z.record(z.string(), z.number()),
  workspace_diagnostics: z.optional(z.array(z.object({ kind: z.string(), message: z.string() }))),
});

const NAME_KEYS = [
  'parent_name',
  'member_name',
  'export_name',
  'package_name',
  'specifier',
  'import_specifier',
  'entry_name',
  'name',
];

/** Each kind of issue has its own shape, but all draw on the same few keys. */
function findingOf(kind: string, issue: Record<string, unknown>): Finding {
  const cycle = stringsIn(issue['files']);
  const [firstUse] = [issue['imported_from'], issue['locations']].flat().filter(isRecord);
  const file = stringAt(issue, 'path') ?? stringAt(issue, 'from_path') ?? cycle[0];
  const { line, col } = file === undefined && firstUse ? firstUse : issue;
  const names = [
    ...NAME_KEYS.flatMap((key) => stringsIn(issue[key])),
    ...(cycle.length > 0 ? [cycle.join(' → ')] : []),
  ];
  const rule = kind.replaceAll('_', '-').replace(/ies$/, 'y').replace(/s$/, '');
  return {
    file: file ?? stringAt(firstUse, 'path') ?? null,
    line: typeof line === 'number' && line > 0 ? line : null,
    column: typeof col === 'number' ? col + 1 : undefined,
    rule,
    message: [rule.replaceAll('-', ' '), ...names].join(': '),
    gates: !['warn', 'warning', 'off'].includes(stringAt(issue, 'effective_severity') ?? ''),
  };
}

function parse({ text }: ParseInput): ToolReport {
  const report = parseJson(text, Report);
  const findings = Object.entries(report).flatMap(([kind, list]) => {
    const issues = Array.isArray(list) ? list.filter(isRecord) : [];
    return issues
      .filter((issue) => 'actions' in issue || valueAt(issue, 'finding_id') !== undefined)
      .map((issue) => findingOf(kind, issue));
  });
  if (findings.length < report.total_issues)
    throw new Error(`it counts ${report.total_issues} issues and lists ${findings.length}`);
  const unparsed = report.workspace_diagnostics?.find(({ kind }) => kind === 'source-parse-degraded');
  // A file that fallow could not parse makes other code look unused, so the findings must not reach the baseline.
  return { findings, incomplete: findings.some(({ gates }) => gates) ? unparsed?.message : undefined };
}

const UNREACHED = "No entry point reaches it. Use it, export it from the package's entry point, or delete it.";

/**
 * There is no `fixArgs`: `fallow fix` removes dependencies without updating the lockfile, and adds exemptions to its
 * config.
 */
export const fallowDeadAdapter: AdapterDefinition = {
  ...FALLOW_COMMON,
  slot: 'dead',
  description: 'Unused code and dependencies (fallow)',
  subcommand: ['dead-code'],
  advice: {
    'unused-file': UNREACHED,
    'unused-export': UNREACHED,
    'unused-dependency': 'Import the dependency, or remove it with the package manager.',
  },
  parse,
};
