import path from 'node:path';

import { relativePath } from '../../../lib/fs/paths.ts';
import { flagValue, withoutOptions } from '../../../lib/process/arguments.ts';
import { splitArgs } from '../../../lib/process/operands.ts';
import { stringAt, valueAt } from '../../../lib/unknown.ts';
import type { Finding } from '../../../model/finding.ts';
import { packageDirectories } from '../../../project/find-upward.ts';
import type { AdapterDefinition, Invocation, ParseInput, RunContext, ToolReport } from '../../adapter.ts';
import { withArgs } from '../../shared/arguments.ts';
import { tryReadConfig } from '../../shared/config-reader.ts';
import { unformatted } from '../../shared/file-list.ts';
import { nonBlankLines, shortfall } from '../../shared/parsing.ts';
import { userConfigs } from '../../shared/reads.ts';
import { detectionOf } from '../shared/detection.ts';
import { argsOfHook } from '../shared/hook-args.ts';
import { withOwnCache } from '../shared/own-cache.ts';
import { OTHER_LANGUAGES, PYTHON_FILES, pythonProgram } from '../shared/project.ts';
import { anyPathOf, outOfScope } from '../shared/sources.ts';
import { watchingPython } from '../shared/watch.ts';

const BLACK = pythonProgram('black');

const SWITCHES = /^(-[SCx]|--(pyi|ipynb|skip-.*|preview|unstable|fast|safe|no-.*|experimental-.*))$/;

/** The directory that Black's patterns start from, and its settings. */
function projectOf(invocation: Invocation): { root: string; settings: unknown } {
  const { cwd, args, source } = invocation;
  const tableIn = (file: string): unknown => valueAt(tryReadConfig(file, source), 'tool', 'black');
  const directories = packageDirectories(invocation);
  const root =
    directories.find((each) => tableIn(path.join(each, 'pyproject.toml')) !== undefined) ?? directories.at(-1) ?? cwd;
  return {
    root,
    settings: tableIn(path.resolve(cwd, flagValue(args, '--config') ?? path.join(root, 'pyproject.toml'))),
  };
}

/**
 * Black stops reading `.gitignore` once it has an `exclude`, and applies that to no file that it is given. So it
 * walks, and what is out of scope is added to its `force-exclude`.
 */
function argsInScope(invocation: Invocation): string[] {
  const { args, cwd } = invocation;
  const paths = splitArgs(args, SWITCHES).operands.length > 0 ? [] : ['.'];
  const { root, settings } = projectOf(invocation);
  const ignored = outOfScope(invocation).map((entry) => relativePath(root, path.join(cwd, entry)));
  if (ignored.length === 0) return [...args, ...paths];
  const own =
    flagValue(args, '--force-exclude') ?? stringAt(settings, 'force-exclude') ?? stringAt(settings, 'force_exclude');
  // A pattern of several lines may end in a comment.
  const start = own ? `${own}${own.includes('\n') ? '\n' : ''}|` : '';
  return [`--force-exclude=${start}^/${anyPathOf(ignored)}`, ...withoutOptions(args, '--force-exclude'), ...paths];
}

function run(context: RunContext, argv: readonly string[]): Promise<number> {
  const args = withArgs(argv, context, argsInScope(context));
  return withOwnCache(context, (cache, tracked) =>
    watchingPython(tracked, (watched) => watched.exec(args, { env: { BLACK_CACHE_DIR: cache } })),
  );
}

const TOTALS = /^\d+ files? would (be reformatted|be left unchanged|fail to reformat).*\.$/;
const UNPARSED = /^error: cannot parse: (.+):(\d+):\d+$|^error: cannot format (.+?): (?:Cannot parse.*?: (\d+):)?/;

function findingsIn(line: string): Finding[] {
  const file = /^would reformat (.+)$/.exec(line)?.[1];
  if (file !== undefined) return [unformatted(file)];
  const [, named, at, broken = named, row = at] = UNPARSED.exec(line) ?? [];
  if (broken === undefined) return [];
  return [{ file: broken, line: Number(row) || null, rule: 'syntax', message: 'Black cannot parse it', gates: true }];
}

function parse({ text, exitCode }: ParseInput): ToolReport {
  const lines = nonBlankLines(text);
  const findings = lines.flatMap(findingsIn);
  if (exitCode === 123) return { findings, incomplete: 'Black could not parse or read every file' };
  if (lines.some((line) => line.startsWith('No Python files are present')))
    return { findings, incomplete: 'Black found no Python file to check' };
  const fault = lines.find((line) => /^(Invalid config keys|Error: )/.test(line));
  if (fault !== undefined) return { findings, incomplete: `Black could not use all of its config (${fault})` };
  const totals = lines.findLast((line) => TOTALS.test(line));
  if (totals === undefined) throw new Error('the closing line is missing');
  const counted = totals.includes('would be reformatted') ? Number.parseInt(totals, 10) : 0;
  return { findings, incomplete: shortfall('Black', counted, findings.length) };
}

export const blackAdapter: AdapterDefinition = {
  slot: 'format',
  description: 'Formatting (Black)',
  detect: detectionOf({ program: BLACK }),
  ...argsOfHook(BLACK, ['--check', '--diff', '--color', '--quiet', '-q', '--verbose', '-v', '--cache-dir=']),
  // Only this undoes a config's `quiet`.
  reportArgs: ['--check', '--verbose'],
  fixArgs: argsInScope,
  run,
  output: { from: 'stderr', format: 'text' },
  parse,
  baseline: true,
  reads: (scope) => ({
    kind: 'analyser',
    never: [OTHER_LANGUAGES],
    ignored: [PYTHON_FILES, '**/*.toml'],
    env: ['PYTHON*'],
    outside: ['pyproject.toml', ...userConfigs(scope, 'black')],
  }),
};
