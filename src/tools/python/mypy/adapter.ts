import fs from 'node:fs';
import path from 'node:path';

import * as z from 'zod/mini';

import { readText, statOf, writeAtomic } from '../../../lib/fs/files.ts';
import { matcher } from '../../../lib/fs/globs.ts';
import { valueAt } from '../../../lib/unknown.ts';
import type { Finding } from '../../../model/finding.ts';
import type { AdapterDefinition, ParseInput, RunContext, Scope, ToolReport } from '../../adapter.ts';
import { tryReadConfig } from '../../shared/config-reader.ts';
import { nonBlankLines, parseJson } from '../../shared/parsing.ts';
import {
  configuredIn,
  pyproject,
  PYTHON_FILES,
  pythonProgram,
  readsWithPackages,
  requiredIn,
} from '../shared/project.ts';

const MYPY = pythonProgram('mypy');
export const CONFIGS = ['mypy.ini', '.mypy.ini'];

/** File times come from a coarser clock than `Date.now()`, so they can be this far behind it. */
const CLOCK_LAG_MS = 20;

/** mypy needs to be told what to check, and an argument would override what its config says. */
function defaultArgs(scope: Scope): string[] {
  const keys = ['files', 'packages', 'modules'];
  const inToml = keys.some((key) => pyproject(scope, 'tool', 'mypy', key) !== undefined);
  const configs = [...CONFIGS, 'setup.cfg'].map((name) => tryReadConfig(path.join(scope.cwd, name)));
  const inIni = configs.some((config) => keys.some((key) => valueAt(config, `mypy.${key}`) !== undefined));
  return inToml || inIni ? [] : ['.'];
}

/**
 * mypy trusts its cache for a file of the same size and second. So the cache goes when a file has changed since the
 * last run began, and its time does not show that.
 */
async function run(context: RunContext, argv: readonly string[]): Promise<number> {
  const { cwd, files, stateDir } = context;
  const [cache, stamp] = [path.join(stateDir, 'cache'), path.join(stateDir, 'last-run')];
  const [began = 0, ended = Infinity] = (readText(stamp) ?? '0').split(' ').map(Number);
  const hidesItsChange = (file: string): boolean => {
    const stats = statOf(path.join(cwd, file));
    return stats !== undefined && stats.ctimeMs >= began && Math.floor(stats.mtimeMs / 1000) * 1000 <= ended;
  };
  if (files.filter(matcher([PYTHON_FILES])).some(hidesItsChange)) fs.rmSync(cache, { recursive: true, force: true });
  const now = Date.now() - CLOCK_LAG_MS;
  writeAtomic(stamp, String(began));
  const exitCode = await context.exec([`--cache-dir=${cache}`, ...argv]);
  writeAtomic(stamp, `${now} ${Date.now()}`);
  return exitCode;
}

const Diagnostic = z.object({
  file: z.string(),
  line: z.number(),
  column: z.number(),
  message: z.string(),
  code: z.nullable(z.string()),
  severity: z.string(),
});

function findingOf(line: string): Finding {
  const { file, line: row, column, message, code, severity } = parseJson(line, Diagnostic);
  const place = { file, line: row > 0 ? row : null, column: column < 0 ? undefined : column + 1 };
  return { ...place, rule: code ?? 'mypy', message, gates: severity !== 'note' };
}

function parse({ text, exitCode }: ParseInput): ToolReport {
  // Notes about the config, and the closing count of some versions, are plain text.
  const lines = nonBlankLines(text).filter((line) => !/^(Found \d+ errors? |Success: |\S+: note: )/.test(line));
  return {
    findings: lines.map(findingOf),
    incomplete: exitCode === 2 ? 'an error stopped mypy before it checked every type' : undefined,
  };
}

export const mypyAdapter: AdapterDefinition = {
  slot: 'types',
  description: 'Type errors (mypy)',
  detect: {
    when: (scope) =>
      configuredIn(scope, 'mypy') ?? (configuredIn(scope, 'basedpyright') ? undefined : requiredIn(scope, MYPY)),
  },
  program: MYPY,
  // A config can have it install stubs with pip.
  reportArgs: ['--output=json', '--no-install-types', '--interactive'],
  args: defaultArgs,
  dropFlags: ['--output=', '-O=', '--install-types', '--non-interactive', '--cache-dir=', '--pretty'],
  run,
  output: { from: 'stdout', format: 'jsonl' },
  parse,
  // Its config can name plugins, which are code.
  reads: (scope) =>
    readsWithPackages(scope, MYPY, {
      kind: 'analyser',
      loadsCode: true,
      outside: [...CONFIGS, '~/.mypy.ini', '~/.config/mypy/config'],
    }),
};
