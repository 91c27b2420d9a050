import * as z from 'zod/mini';

import { isFile } from '../../../lib/fs/files.ts';
import type { Finding } from '../../../model/finding.ts';
import type { AdapterDefinition, ParseInput, Scope, ToolReport } from '../../adapter.ts';
import { fixingOnly } from '../../shared/arguments.ts';
import { excludeWith } from '../../shared/exclude.ts';
import { unformatted } from '../../shared/file-list.ts';
import { measured } from '../../shared/measures.ts';
import { nonBlankLines, parseJson, shortfall } from '../../shared/parsing.ts';
import { userConfigs } from '../../shared/reads.ts';
import { declaredIn, runBeside } from '../shared/detection.ts';
import { configPaths, namedPaths } from '../shared/named-paths.ts';
import { configuredIn, OTHER_LANGUAGES, pyproject, PYTHON_FILES, pythonProgram } from '../shared/project.ts';

const RUFF = pythonProgram('ruff', 'ruff');
export const CONFIGS = ['ruff.toml', '.ruff.toml'];

function evidence(scope: Scope): string | undefined {
  return CONFIGS.find((name) => scope.files.includes(name)) ?? configuredIn(scope, 'ruff') ?? declaredIn(scope, RUFF);
}

/** Many projects lint with Ruff and format with something else. */
function formatEvidence(scope: Scope): string | undefined {
  const usesAnother = ['black', 'yapf', 'autopep8'].some(
    (name) => configuredIn(scope, name) ?? declaredIn(scope, pythonProgram(name)),
  );
  return usesAnother && pyproject(scope, 'tool', 'ruff', 'format') === undefined ? undefined : evidence(scope);
}

const nothingChecked = (stderr: string): string | undefined =>
  stderr.includes('No Python files found') ? 'ruff found no Python file to check' : undefined;

const Report = z.array(
  z.object({
    filename: z.string(),
    code: z.nullable(z.string()),
    message: z.string(),
    location: z.nullable(z.object({ row: z.number(), column: z.number() })),
    severity: z.optional(z.string()),
    fix: z.nullish(z.object({ applicability: z.optional(z.string()) })),
  }),
);

/** Rules whose message holds a length or a count, and its limit, as in `(12 > 10)`. */
const MEASURING_RULE = /^(E501|W505|C901|PLR09\d\d|PLR1702)$/;

function parseLint({ text, stderr, exitCode }: ParseInput): ToolReport {
  const findings = parseJson(text, Report).map(({ filename, code, message, location, severity, fix }): Finding => ({
    file: filename,
    line: location?.row ?? null,
    column: location?.column,
    rule: code ?? 'invalid-syntax',
    message,
    gates: exitCode !== 0 || (severity ?? 'error') === 'error',
    ...(fix?.applicability === 'safe' && { isFixable: true }),
    ...(MEASURING_RULE.test(code ?? '') && measured(message, /\((\d+) > \d+/)),
  }));
  const isUnparsed = findings.some(({ rule }) => rule === 'invalid-syntax');
  return {
    findings,
    incomplete: isUnparsed ? 'a syntax error stopped ruff before it applied every rule' : nothingChecked(stderr),
  };
}

const UNFORMATTED = /^Would reformat: (.+)$|^(.+?)(?::cell \d+)?:\d+:\d+: unformatted: /;
const SYNTAX_ERROR = /^(.+?):(\d+):(\d+): (invalid-syntax):? (.*)$/;
const TOTALS = /^\d+ files? (would be reformatted|already formatted)/;

function parseFormat({ text, stderr, exitCode }: ParseInput): ToolReport {
  const lines = nonBlankLines(text);
  const findings = lines
    .filter((line) => !TOTALS.test(line))
    .map((line): Finding => {
      const [, olderForm, file = olderForm] = UNFORMATTED.exec(line) ?? [];
      if (file !== undefined) return unformatted(file);
      const [, broken, row, column, rule, message] = SYNTAX_ERROR.exec(line) ?? [];
      if (broken === undefined || rule === undefined || message === undefined) throw new Error(line);
      return { file: broken, line: Number(row), column: Number(column), rule, message, gates: true };
    });
  if (exitCode === 2) return { findings, incomplete: 'ruff could not parse or read every file' };
  const totals = lines.at(-1) ?? '';
  if (!TOTALS.test(totals)) return { findings, incomplete: nothingChecked(stderr) ?? 'ruff printed no totals' };
  const counted = totals.includes('would be') ? Number.parseInt(totals, 10) : 0;
  return { findings, incomplete: nothingChecked(stderr) ?? shortfall('ruff', counted, findings.length) };
}

/** `ruff format` has no flag for this. With `./` the pattern is not taken for a name at any depth. */
const excludeBySetting = excludeWith((glob) => `--config=extend-exclude=["./${glob}"]`);

function configsOf(scope: Scope): string[] {
  const names = [...CONFIGS, 'pyproject.toml'];
  const own = names.map((name) => `ruff/${name}`);
  return [...names, ...userConfigs(scope, ...own), ...own.map((name) => `~/Library/Application Support/${name}`)];
}

/** Ruff checks a whole project in the time that narrowing it would take, so it has no `perFile`. */
const SHARED = {
  program: RUFF,
  baseline: true,
  fixOnly: fixingOnly(/\.(pyi?|ipynb)$/, '--force-exclude'),
  // A setting can be passed from version 0.3.
  exclude: (directories, argv, invocation) =>
    /^0\.[0-2]\./.test(invocation.version ?? '') ? argv : excludeBySetting(directories, argv, invocation),
  run(context, argv) {
    const named = namedPaths(context, 'ruff', configPaths(context, configsOf(context)));
    // A config can extend any file.
    for (const file of named) if (isFile(file) && !/\.(pyi?|ipynb)$/.test(file)) context.dependsOn(file);
    return context.exec(argv);
  },
  reads: (scope) => ({
    kind: 'analyser',
    never: [OTHER_LANGUAGES],
    ignored: [PYTHON_FILES, '**/*.toml'],
    outside: [...configsOf(scope), '.ignore'],
  }),
} satisfies Partial<AdapterDefinition>;

const REPORT_FLAGS = ['--output-format=', '--diff', '--no-cache', '-n', '--quiet', '-q', '--silent', '-s'];

export const ruffLint: AdapterDefinition = {
  ...SHARED,
  slot: 'lint',
  description: 'Lint rules (Ruff)',
  detect: { when: evidence, beside: runBeside({ program: RUFF, files: CONFIGS }) },
  subcommand: ['check'],
  // Its own cache goes by modification time, and a config can turn fixing on.
  reportArgs: ['--output-format=json', '--no-cache', '--no-fix', '--no-fix-only'],
  dropFlags: [
    ...REPORT_FLAGS,
    '--fix',
    '--no-fix',
    '--fix-only',
    '--add-noqa',
    '--watch',
    '-w',
    '--exit-zero',
    '-e',
    '--statistics',
    '--output-file=',
    '-o=',
  ],
  fixArgs: ({ args }) => ['check', '--fix', '--no-cache', ...args],
  output: { from: 'stdout', format: 'json' },
  parse: parseLint,
};

export const ruffFormat: AdapterDefinition = {
  ...SHARED,
  slot: 'format',
  description: 'Formatting (Ruff)',
  detect: { files: [], when: formatEvidence },
  subcommand: ['format'],
  reportArgs: ['--check', '--no-cache'],
  dropFlags: [...REPORT_FLAGS, '--check'],
  // Older versions refuse the flag for this, and ignore the variable.
  env: { RUFF_OUTPUT_FORMAT: 'concise' },
  fixArgs: ({ args }) => ['format', '--no-cache', ...args],
  output: { from: 'stdout', format: 'text' },
  parse: parseFormat,
};
