import path from 'node:path';

import * as z from 'zod/mini';

import { isFile } from '../../../lib/fs/files.ts';
import { valueAt } from '../../../lib/unknown.ts';
import type { AdapterDefinition, ParseInput, Scope, ToolReport } from '../../adapter.ts';
import { tryReadConfig } from '../../shared/config-reader.ts';
import { parseJson, shortfall } from '../../shared/parsing.ts';
import {
  configuredIn,
  OTHER_LANGUAGES,
  PYTHON_FILES,
  pythonProgram,
  readsWithPackages,
  requiredIn,
} from '../shared/project.ts';

const BASEDPYRIGHT = pythonProgram('basedpyright');

const Report = z.object({
  generalDiagnostics: z.array(
    z.object({
      file: z.string(),
      severity: z.string(),
      message: z.string(),
      rule: z.optional(z.string()),
      range: z.optional(z.object({ start: z.object({ line: z.number(), character: z.number() }) })),
    }),
  ),
  summary: z.object({ filesAnalyzed: z.number(), errorCount: z.number() }),
});

function parse({ text, exitCode }: ParseInput): ToolReport {
  const { generalDiagnostics, summary } = parseJson(text.replace(/^baseline file is outdated.*/, ''), Report);
  const findings = generalDiagnostics.map(({ file, severity, message, rule = 'basedpyright', range }) => ({
    file,
    line: range ? range.start.line + 1 : null,
    column: range && range.start.character + 1,
    rule,
    message,
    // Its default mode fails on warnings, and others do not.
    gates: severity === 'warning' ? exitCode !== 0 : severity !== 'information',
  }));
  return {
    findings,
    incomplete:
      summary.filesAnalyzed === 0
        ? 'basedpyright found no Python file to check'
        : shortfall('basedpyright', summary.errorCount, findings.filter(({ gates }) => gates).length),
  };
}

function hasOwnBaseline({ cwd }: Scope): boolean {
  const tools = valueAt(tryReadConfig(path.join(cwd, 'pyproject.toml')), 'tool');
  const configs = [
    tryReadConfig(path.join(cwd, 'pyrightconfig.json')),
    valueAt(tools, 'basedpyright'),
    valueAt(tools, 'pyright'),
  ];
  return (
    isFile(path.join(cwd, '.basedpyright/baseline.json')) ||
    configs.some((config) => valueAt(config, 'baselineFile') !== undefined)
  );
}

export const basedpyrightAdapter: AdapterDefinition = {
  slot: 'types',
  description: 'Type errors (basedpyright)',

  detect: { when: (scope) => configuredIn(scope, 'basedpyright') ?? requiredIn(scope, BASEDPYRIGHT) },
  program: { ...BASEDPYRIGHT, npm: 'basedpyright' },
  // It would rewrite its own baseline file once an error in it is fixed.
  reportArgs: (scope) => ['--outputjson', ...(hasOwnBaseline(scope) ? ['--baselinemode=discard'] : [])],
  dropFlags: ['--outputjson', '--watch', '-w', '--writebaseline', '--baselinemode=', '--stats', '--verbose'],
  output: { from: 'stdout', format: 'json' },
  parse,
  reads: (scope) =>
    readsWithPackages(scope, BASEDPYRIGHT, {
      kind: 'analyser',
      never: [OTHER_LANGUAGES],
      ignored: [PYTHON_FILES, '**/{pyrightconfig.json,.basedpyright/*}'],
      env: ['PYTHON*'],
      outside: ['pyrightconfig.json', 'pyproject.toml'],
    }),
};
