import path from 'node:path';

import * as z from 'zod/mini';

import type { Finding } from '../../core/finding.ts';
import { readText } from '../../repo/files.ts';
import type { Adapter, ParseInput, Scope, ToolReport } from '../adapter.ts';
import { nonBlankLines, parseJson } from '../parsing.ts';
import { configuredIn, pyproject, pythonTool, readsWithPackages, requiredIn } from './project.ts';

const MYPY = pythonTool('mypy');
const CONFIGS = ['mypy.ini', '.mypy.ini'];

/** mypy needs to be told what to check, and an argument would override what its config says. */
function defaultArgs(scope: Scope): string[] {
  const inToml = ['files', 'packages', 'modules'].some((key) => pyproject(scope, 'tool', 'mypy', key) !== undefined);
  const sections = [...CONFIGS, 'setup.cfg'].flatMap((name) =>
    (readText(path.join(scope.cwd, name)) ?? '').split(/^(?=\[)/m),
  );
  const inIni = sections.some(
    (section) => section.startsWith('[mypy]') && /^(files|packages|modules)\s*[=:]/m.test(section),
  );
  return inToml || inIni ? [] : ['.'];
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

export const mypy: Adapter = {
  name: 'mypy',
  slot: 'types',
  description: 'Type errors (mypy)',
  detect: {
    files: CONFIGS,
    when: (scope) =>
      configuredIn(scope, 'mypy') ?? (configuredIn(scope, 'basedpyright') ? undefined : requiredIn(scope, MYPY)),
  },
  tool: MYPY,
  reportArgs: ({ stateDir }) => ['--output=json', `--cache-dir=${stateDir}`],
  args: defaultArgs,
  dropFlags: ['--output=', '-O=', '--install-types', '--non-interactive', '--cache-dir=', '--pretty'],
  output: { from: 'stdout', format: 'jsonl' },
  parse,
  // A plugin is code.
  reads: (scope) =>
    readsWithPackages(scope, MYPY, {
      kind: 'analyser',
      loadsCode: true,
      outside: [...CONFIGS, '~/.mypy.ini', '~/.config/mypy/config'],
    }),
};
