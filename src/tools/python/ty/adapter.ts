import { DISK } from '../../../lib/fs/file-source.ts';
import type { Finding } from '../../../model/finding.ts';
import type { AdapterDefinition, ParseInput, Scope, ToolReport } from '../../adapter.ts';
import { excludeWith } from '../../shared/exclude.ts';
import { nonBlankLines, shortfall } from '../../shared/parsing.ts';
import { pathsInVariables, userConfigs } from '../../shared/reads.ts';
import { detectionOf } from '../shared/detection.ts';
import { IMPORT_ADVICE, uninstalledDependency } from '../shared/imports.ts';
import { dependOnModules } from '../shared/modules.ts';
import { pythonProgram, readsWithPackages } from '../shared/project.ts';
import { type PythonTool, settingOf } from '../shared/settings.ts';
import { stableTypeMessage } from '../shared/type-errors.ts';

export const CONFIGS = ['ty.toml'];
const TY: PythonTool = { program: { ...pythonProgram('ty'), mise: ['ty', 'pipx:ty'] }, files: CONFIGS };

const configsOf = (scope: Scope): string[] => [
  ...CONFIGS,
  ...userConfigs(scope, 'ty/ty.toml'),
  ...pathsInVariables(scope, 'TY_CONFIG_FILE'),
];

const DIAGNOSTIC = /^(?:(.+?)(?::cell \d+)?(?::(\d+):(\d+))?: )?(fatal|error|warning|info)\[([\w-]+)\]:? (.*)$/;
const TOTALS = /^(?:Found (\d+) diagnostics?\b.*|All checks passed!)$/;

/** Once there is an error, the exit code does not show whether warnings fail too. They do by default. */
function allowsWarnings({ args, cwd }: ParseInput): boolean {
  if (args.includes('--error-on-warning')) return false;
  return (
    args.includes('--exit-zero-on-warning') || settingOf({ cwd, source: DISK }, TY, 'error-on-warning')[0] === 'false'
  );
}

function whyIncomplete(findings: readonly Finding[], { stderr, cwd }: ParseInput): ToolReport['incomplete'] {
  const has = (rules: RegExp): boolean => findings.some(({ rule }) => rules.test(rule));
  if (/No python files found/i.test(stderr)) return 'ty found no Python file to check';
  if (has(/^(invalid-syntax|io|panic)$/)) return 'ty could not parse or read every file';
  return has(/^unknown-rule$/) ? 'the config names a rule that ty does not know' : uninstalledDependency(findings, cwd);
}

function parse(input: ParseInput): ToolReport {
  const lines = nonBlankLines(input.text);
  const totals = TOTALS.exec(lines.pop() ?? '');
  if (!totals) throw new Error('the closing line is missing');
  const matches = lines.map((line) => {
    const match = DIAGNOSTIC.exec(line);
    if (!match) throw new Error(line);
    return match;
  });
  const hasError = matches.some((match) => match[4] === 'error');
  const warningsGate = input.exitCode !== 0 && !(hasError && allowsWarnings(input));
  const findings = matches.map(([, file, line, column, severity, rule = '', message = '']): Finding => ({
    file: file ?? null,
    line: line ? Number(line) : null,
    column: column ? Number(column) : undefined,
    rule,
    message,
    stableMessage: stableTypeMessage(message),
    gates: severity === 'warning' ? warningsGate : severity !== 'info',
  }));
  return {
    findings,
    incomplete: whyIncomplete(findings, input) ?? shortfall('ty', Number(totals[1] ?? 0), findings.length),
  };
}

export const tyAdapter: AdapterDefinition = {
  slot: 'types',
  description: 'Type errors (ty)',
  detect: detectionOf(TY),
  program: TY.program,
  subcommand: ['check'],
  reportArgs: ['--output-format=concise', '--color=never'],
  dropFlags: [
    '--output-format=',
    '--color=',
    '--fix',
    '--add-ignore',
    '--update-baseline',
    '--exit-zero',
    '--watch',
    '-W',
    '--quiet',
    '-q',
    '-qq',
  ],
  exclude: excludeWith((glob) => `--exclude=${glob}/**`),
  run(context, argv) {
    dependOnModules(context, 'ty', configsOf(context));
    return context.exec(argv);
  },
  output: { from: 'stdout', format: 'text' },
  parse,
  advice: { 'import-not-found': IMPORT_ADVICE, 'unresolved-import': IMPORT_ADVICE },
  baseline: true,
  reads: (scope) =>
    readsWithPackages(scope, TY.program, {
      kind: 'analyser',
      ignored: ['**/*.{py,pyi,ipynb,toml,json}'],
      env: ['PYTHON*', 'TY_*', 'CONDA_*'],
      outside: [...configsOf(scope), 'pyproject.toml', '.ignore'],
    }),
};
