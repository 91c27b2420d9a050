import fs from 'node:fs';
import path from 'node:path';

import { OUT_DIR, RUNTIME_DIR } from '../../../model/names.ts';
import type { AdapterDefinition, Invocation, RunContext } from '../../adapter.ts';
import { nonBlankLines } from '../../shared/parsing.ts';
import { parseEslintReport } from '../eslint/report.ts';
import { dependsOn } from '../shared/frameworks.ts';

/** The names that start with a dot, and the one for CommonJS, are those of the versions before 1. */
export const CONFIGS = [
  ...['js', 'mjs', 'cjs', 'ts', 'mts'].map((extension) => `xo.config.${extension}`),
  ...['', '.json', '.js', '.cjs'].map((extension) => `.xo-config${extension}`),
];

/** Before version 1, xo skips hidden directories by itself, and `--ignore` replaces the config's list. */
function ignoreArgs({ version = '' }: Invocation): string[] {
  return Number.parseInt(version) >= 1 ? [OUT_DIR, RUNTIME_DIR].map((name) => `--ignore=${name}/**`) : [];
}

/**
 * xo always uses ESLint's cache, which keeps a file's result when a type or a module that it imports changes. So each
 * run gets an empty one. It must be inside the project, since xo writes a tsconfig there that has to find `@types`.
 */
async function run(context: RunContext, argv: readonly string[]): Promise<number> {
  const parent = context.readOnly ? context.scratchDir : path.join(context.cwd, 'node_modules', '.cache');
  fs.mkdirSync(parent, { recursive: true });
  const directory = fs.mkdtempSync(path.join(parent, 'checkride-xo-'));
  try {
    // Before version 1, xo skips a tsconfig under `node_modules` unless its path holds `.cache/xo-linter`.
    return await context.exec(argv, { env: { CACHE_DIR: path.join(directory, '.cache') } });
  } finally {
    fs.rmSync(directory, { recursive: true, force: true });
  }
}

export const xoAdapter: AdapterDefinition = {
  slot: 'lint',
  description: 'Lint rules (xo)',
  detect: { packages: ['xo'], beside: (scope) => (dependsOn(scope, 'xo') ? 'package.json' : undefined) },
  program: { bin: 'xo', npm: 'xo' },
  // Before version 1, a config can set `fix`, which hides what is fixable, and `quiet`, which hides the clean files.
  reportArgs: (context) => ['--reporter=json', '--no-fix', '--no-quiet', ...ignoreArgs(context)],
  dropFlags: ['--fix', '--fix-dry-run', '--reporter=', '--open', '--quiet'],
  fixArgs: (invocation) => ['--fix', ...ignoreArgs(invocation), ...invocation.args],
  run,
  output: { from: 'stdout', format: 'json' },
  // The report is the last line, after whatever a config or a plugin printed.
  parse: (input) => parseEslintReport('xo', { ...input, text: nonBlankLines(input.text).at(-1) ?? '' }),
  baseline: true,
  reads: { kind: 'analyser', loadsCode: true, observed: true, outside: [...CONFIGS, 'package.json', 'tsconfig.json'] },
};
