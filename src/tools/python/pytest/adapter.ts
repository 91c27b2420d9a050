import fs from 'node:fs';
import path from 'node:path';

import { isDirectory, isFile } from '../../../lib/fs/files.ts';
import { splitLines } from '../../../lib/text.ts';
import type { Finding } from '../../../model/finding.ts';
import type { AdapterDefinition, ParseInput, RunContext, ToolReport } from '../../adapter.ts';
import { shortfall, sumOf } from '../../shared/parsing.ts';
import { configuredIn, pythonProgram, readsWithPackages, requiredIn } from '../shared/project.ts';

const PYTEST = pythonProgram('pytest');

/**
 * Python trusts bytecode whose source has the same size and second, which an agent's quick edit can have. So the
 * project's is dropped before each run, and only that of installed packages is kept.
 */
function bytecodeDirectory({ stateDir, root }: RunContext): string {
  const prefix = path.join(stateDir, 'bytecode');
  const drop = (directory: string): void => {
    if (isFile(path.join(directory, 'pyvenv.cfg'))) return;
    for (const entry of fs.readdirSync(path.join(prefix, directory), { withFileTypes: true })) {
      if (entry.isDirectory()) drop(path.join(directory, entry.name));
      else fs.rmSync(path.join(prefix, directory, entry.name));
    }
  };
  if (isDirectory(path.join(prefix, root))) drop(root);
  return prefix;
}

const TOTALS = /^=* ?(\d+ \w+.*|no tests ran) in [\d.]+s/;
const EXITED = /^!+ _pytest\.outcomes\.Exit\b/;
const FAILURE = /^(FAILED|ERROR) (.+?)(?:::(.+?))?(?: - (.*))?$/;

/** The first frame of the test's own traceback. */
function lineOf(lines: readonly string[], file: string, test: string): number | null {
  const title = ` ${test.replaceAll('::', '.')} `;
  const start = lines.findIndex((line) => line.startsWith('_') && line.includes(title));
  const frame = start < 0 ? undefined : lines.find((line, index) => index > start && line.startsWith(`${file}:`));
  return Number.parseInt(frame?.slice(file.length + 1) ?? '', 10) || null;
}

function parse({ text, exitCode }: ParseInput): ToolReport {
  const lines = splitLines(text);
  const totals = lines.findLast((line) => TOTALS.test(line));
  if (totals === undefined) throw new Error('the closing line is missing');
  const summaryAt = lines.findLastIndex((line) => line.includes('= short test summary info ='));
  const summary = summaryAt < 0 ? [] : lines.slice(summaryAt);
  const findings = summary.flatMap((line): Finding[] => {
    const [, kind, file, test, cause = 'see the raw output'] = FAILURE.exec(line) ?? [];
    if (kind === undefined || file === undefined) return [];
    const message = test === undefined ? cause : `${test}: ${cause}`;
    return [
      {
        file,
        line: lineOf(lines, file, test ?? file),
        rule: kind === 'FAILED' ? 'failed' : 'error',
        message,
        gates: true,
      },
    ];
  });
  if (exitCode === 2 || lines.some((line) => EXITED.test(line)))
    return { findings, incomplete: 'pytest stopped before it ran every test' };
  if (findings.length > 0) {
    const counted = sumOf([...totals.matchAll(/(\d+) (?:failed|errors?)\b/g)].map(([, count]) => Number(count)));
    // A failed subtest is counted, and has a line of its own.
    const subtests = summary.filter((line) => /\bSUBFAIL/.test(line)).length;
    return { findings, incomplete: shortfall('pytest', counted, findings.length + subtests) };
  }
  if (/\d+ (failed|errors?)\b/.test(totals)) throw new Error(totals);
  return { findings, incomplete: /\d+ x?passed/.test(totals) ? undefined : 'pytest ran no test' };
}

export const pytestAdapter: AdapterDefinition = {
  slot: 'test',
  description: 'Tests (pytest)',
  detect: {
    when: (scope) =>
      configuredIn(scope, 'pytest', 'tool:pytest') ??
      requiredIn(scope, PYTEST) ??
      scope.files.find((file) => /^(tests?\/)?conftest\.py$/.test(file)),
  },
  program: PYTEST,
  reportArgs: ({ stateDir }) => [
    '--verbosity=0',
    '-rfE',
    '--tb=short',
    '--color=no',
    // With nothing in the cache, a config's `--last-failed` or `--stepwise` runs every test.
    '--cache-clear',
    '-o',
    `cache_dir=${path.join(stateDir, 'cache')}`,
  ],
  dropFlags: [
    '-q',
    '-qq',
    '--quiet',
    '--no-summary',
    '--lf',
    '--last-failed',
    '--sw',
    '--stepwise',
    '--pdb',
    '--looponfail',
    '-f',
    '--snapshot-update',
    '--color=',
  ],
  // It cuts each failure's message to the terminal's width.
  run: (context, argv) =>
    context.exec(argv, {
      env: {
        COLUMNS: '160',
        PYTHONPYCACHEPREFIX: bytecodeDirectory(context),
        COVERAGE_FILE: context.env['COVERAGE_FILE'] ?? path.join(context.outDir, '.coverage'),
      },
    }),
  output: { from: 'stdout', format: 'text' },
  parse,
  reads: (scope) => readsWithPackages(scope, PYTEST, { kind: 'code' }),
};
