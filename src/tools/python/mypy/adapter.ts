import path from 'node:path';

import * as z from 'zod/mini';

import { valueAt } from '../../../lib/unknown.ts';
import type { Finding } from '../../../model/finding.ts';
import type { AdapterDefinition, ParseInput, RunContext, Scope, ToolReport } from '../../adapter.ts';
import { tryReadConfig } from '../../shared/config-reader.ts';
import { nonBlankLines, parseJson } from '../../shared/parsing.ts';
import { userConfigs } from '../../shared/reads.ts';
import { declaredIn, runBeside } from '../shared/detection.ts';
import { IMPORT_ADVICE, uninstalledDependency } from '../shared/imports.ts';
import { dependOnModules } from '../shared/modules.ts';
import { withOwnCache } from '../shared/own-cache.ts';
import { configuredIn, pyproject, pythonProgram, readsWithPackages, requiredIn } from '../shared/project.ts';
import { anyPathOf, outOfScope } from '../shared/sources.ts';
import { stableTypeMessage } from '../shared/type-errors.ts';
import { watchingPython } from '../shared/watch.ts';

const MYPY = pythonProgram('mypy');
export const CONFIGS = ['mypy.ini', '.mypy.ini'];

const configsOf = (scope: Scope): string[] => [...CONFIGS, '~/.mypy.ini', ...userConfigs(scope, 'mypy/config')];

function evidence(scope: Scope): string | undefined {
  const configured = configuredIn(scope, 'mypy');
  if (configured !== undefined || configuredIn(scope, 'basedpyright')) return configured;
  // A mention in `setup.py` does not take the slot from basedpyright.
  return requiredIn(scope, pythonProgram('basedpyright')) ? requiredIn(scope, MYPY) : declaredIn(scope, MYPY);
}

/** mypy needs to be told what to check, and an argument would override what its config says. */
function defaultArgs(scope: Scope): string[] {
  const keys = ['files', 'packages', 'modules'];
  const inToml = keys.some((key) => pyproject(scope, 'tool', 'mypy', key) !== undefined);
  const configs = [...CONFIGS, 'setup.cfg'].map((name) => tryReadConfig(path.join(scope.cwd, name)));
  const inIni = configs.some((config) => keys.some((key) => valueAt(config, `mypy.${key}`) !== undefined));
  return inToml || inIni ? [] : ['.'];
}

/** In `.` it would find the copies of the sources in `build/`. The flag adds to what the config excludes. */
function run(context: RunContext, argv: readonly string[]): Promise<number> {
  const ignored = context.args.includes('.') ? outOfScope(context) : [];
  const exclude = ignored.length > 0 ? [`--exclude=^${anyPathOf(ignored)}`] : [];
  return withOwnCache(context, async (cache, tracked) => {
    const exitCode = await watchingPython(tracked, (watched) =>
      watched.exec([`--cache-dir=${cache}`, ...exclude, ...argv]),
    );
    dependOnModules(tracked, 'mypy', configsOf(context));
    return exitCode;
  });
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
  return {
    ...place,
    rule: code ?? 'mypy',
    message,
    stableMessage: stableTypeMessage(message),
    gates: severity !== 'note',
  };
}

/** It goes on without the setting, or without the whole file, and may then exit 0. */
const CONFIG_FAULT = /^\S+\.(toml|ini|cfg): (?!note: |.*(is deprecated|will be removed)).*|^\S+: \[mypy.*\]: .*/m;

function whyIncomplete(findings: readonly Finding[], { stderr, exitCode, cwd }: ParseInput): ToolReport['incomplete'] {
  if (stderr.includes('unrecognized arguments: --output=json'))
    return { missing: 'checkride needs mypy 1.11 or later', install: 'pip install --upgrade mypy' };
  if (exitCode === 2 || findings.some(({ rule, gates }) => gates && rule === 'syntax'))
    return 'an error stopped mypy before it checked every type';
  const fault = CONFIG_FAULT.exec(stderr)?.[0];
  return fault ? `mypy could not use all of its config (${fault})` : uninstalledDependency(findings, cwd);
}

function parse(input: ParseInput): ToolReport {
  // Notes about the config, and the closing count of some versions, are plain text.
  const lines = nonBlankLines(input.text).filter((line) => !/^(Found \d+ errors? |Success: |\S+: note: )/.test(line));
  const findings = lines.map(findingOf);
  return { findings, incomplete: whyIncomplete(findings, input) };
}

export const mypyAdapter: AdapterDefinition = {
  slot: 'types',
  description: 'Type errors (mypy)',
  detect: { when: evidence, beside: runBeside({ program: MYPY, files: CONFIGS }) },
  program: MYPY,
  // A config can have it install stubs with pip.
  reportArgs: ['--output=json', '--no-install-types', '--interactive'],
  args: defaultArgs,
  dropFlags: ['--output=', '-O=', '--install-types', '--non-interactive', '--cache-dir=', '--pretty'],
  run,
  output: { from: 'stdout', format: 'jsonl' },
  parse,
  advice: { 'import-not-found': IMPORT_ADVICE },
  baseline: true,
  // Its config can name plugins, which are code.
  reads: (scope) =>
    readsWithPackages(scope, MYPY, {
      kind: 'analyser',
      loadsCode: true,
      outside: configsOf(scope),
    }),
};
