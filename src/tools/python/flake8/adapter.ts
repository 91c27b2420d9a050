import path from 'node:path';

import { flagValue, hasFlag } from '../../../lib/process/arguments.ts';
import type { Finding } from '../../../model/finding.ts';
import type { AdapterDefinition, Invocation, ParseInput, ToolReport } from '../../adapter.ts';
import { measured } from '../../shared/measures.ts';
import { nonBlankLines, shortfall } from '../../shared/parsing.ts';
import { userConfigs } from '../../shared/reads.ts';
import { detectionOf } from '../shared/detection.ts';
import { argsOfHook } from '../shared/hook-args.ts';
import { pythonProgram, readsWithPackages } from '../shared/project.ts';
import { configOf, type PythonTool, settingOf } from '../shared/settings.ts';
import { argvInScope, type Walk } from '../shared/sources.ts';
import { withoutPointers } from '../shared/type-errors.ts';
import { watchingPython } from '../shared/watch.ts';

export const CONFIGS = ['.flake8'];
const FLAKE8: PythonTool = { program: pythonProgram('flake8'), files: CONFIGS };

function optionOf(invocation: Invocation, name: string): string[] {
  return flagValue(invocation.args, `--${name}`)?.split(',') ?? settingOf(invocation, FLAKE8, name);
}

const WALK: Walk = {
  switches: /^--(isolated|hang-closing|disable-noqa|doctests|no-.*)$/,
  sources: /\.py$/,
  excluded: (invocation) => [...optionOf(invocation, 'exclude'), ...optionOf(invocation, 'extend-exclude')],
};

/**
 * With `select = F`, a file that does not parse passes. The flag that undoes this replaces a config's `extend-select`,
 * so it is passed only where that is known.
 */
function syntaxFlags(invocation: Invocation): string[] {
  const [selected, added] = [optionOf(invocation, 'select'), optionOf(invocation, 'extend-select')];
  const coversSyntax = (code: string): boolean => 'E999'.startsWith(code);
  const isIgnored = [...optionOf(invocation, 'ignore'), ...optionOf(invocation, 'extend-ignore')].includes('E');
  if (!isIgnored && (selected.length === 0 || selected.some(coversSyntax))) return [];
  const config = configOf(invocation, FLAKE8);
  if (config === undefined || hasFlag(invocation.args, '--config', '--append-config', '--isolated')) return [];
  const text = invocation.source.readText(path.join(invocation.cwd, config)) ?? '';
  if (added.length === 0 && /extend.select/.test(text)) return [];
  return [`--extend-select=${[...added, 'E902', 'E999'].join(',')}`];
}

const VIOLATION = /^(.+?):(\d+):(\d+): ([A-Z]+\d+) (.*)$/;
/** A config can turn on the count of each rule. */
const STATISTIC = /^\d+ +[A-Z]+\d+ /;
const BENCHMARK = /^[\d.e+-]+ +[a-z ]+$/;

/** The rules whose message holds a length or a complexity, and the part that does. */
const MEASURES: readonly (readonly [rules: RegExp, size: RegExp])[] = [
  [/^(E501|W505|B950)$/, /\((\d+) > /],
  [/^C901$/, /\((\d+)\)$/],
  [/^(CCR001|TAE00[23]|ECE001|WPS2\d\d)$/, /([\d.]+) > /],
];

function findingOf(line: string): Finding {
  const [, file, row, column, rule, message] = VIOLATION.exec(line) ?? [];
  if (file === undefined || rule === undefined || message === undefined) throw new Error(line);
  const size = MEASURES.find(([rules]) => rules.test(rule))?.[1];
  return {
    file,
    line: Number(row) || null,
    column: Number(column) || undefined,
    rule,
    message,
    gates: true,
    ...(size ? measured(message, size) : { stableMessage: withoutPointers(message) }),
    // These rules of flake8-bandit quote a password.
    ...(/^S10[5-7]$/.test(rule) ? { isSensitive: true } : {}),
  };
}

function parse({ text, stderr }: ParseInput): ToolReport {
  const lines = nonBlankLines(text);
  const [count, files] = [/^(\d+)$/m, /^(\d+) +total files processed$/m].map((pattern) => pattern.exec(text)?.[1]);
  if (count === undefined || files === undefined) throw new Error('the closing lines are missing');
  const findings = lines
    .filter((line) => line !== count && !STATISTIC.test(line) && !BENCHMARK.test(line))
    .map(findingOf);
  const broken = /ignoring unparseable config (.+?): /.exec(stderr)?.[1];
  if (broken !== undefined) return { findings, incomplete: `flake8 could not parse ${path.basename(broken)}` };
  if (findings.some(({ rule }) => /^E9\d\d$/.test(rule)))
    return { findings, incomplete: 'flake8 could not parse or read every file' };
  if (files === '0') return { findings, incomplete: 'flake8 found no Python file to check' };
  return { findings, incomplete: shortfall('flake8', Number(count), findings.length) };
}

export const flake8Adapter: AdapterDefinition = {
  slot: 'lint',
  description: 'Lint rules (flake8)',
  detect: detectionOf(FLAKE8, 'pylint'),
  ...argsOfHook(FLAKE8.program, [
    '--format=',
    '--output-file=',
    '--color=',
    '--tee',
    '--count',
    '--benchmark',
    '--statistics',
    '--show-source',
    '--exit-zero',
    '--quiet',
    '-q',
    '--verbose',
    '-v',
  ]),
  // Only its log tells of a config that it could not parse, and only its benchmark counts the files.
  reportArgs: ['--format=default', '--no-show-source', '--count', '--benchmark', '--verbose'],
  run: (context, argv) =>
    watchingPython(context, (watched) =>
      watched.exec([...argvInScope('flake8', WALK, context, argv), ...syntaxFlags(context)]),
    ),
  output: { from: 'stdout', format: 'text' },
  parse,
  baseline: true,
  // Every installed plugin runs, and a config can name local ones.
  reads: (scope) =>
    readsWithPackages(scope, FLAKE8.program, {
      kind: 'analyser',
      loadsCode: true,
      // Before version 4 it has a config for each user.
      outside: [...CONFIGS, 'setup.cfg', 'tox.ini', ...userConfigs(scope, 'flake8')],
    }),
};
