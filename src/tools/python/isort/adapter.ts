import { hasFlag } from '../../../lib/process/arguments.ts';
import { plainText } from '../../../lib/text.ts';
import type { Finding } from '../../../model/finding.ts';
import type { AdapterDefinition, Detection, Invocation, ParseInput, RunContext, ToolReport } from '../../adapter.ts';
import { wholeLines } from '../../shared/parsing.ts';
import { declaredIn, detectionOf } from '../shared/detection.ts';
import { argsOfHook } from '../shared/hook-args.ts';
import { OTHER_LANGUAGES, pythonProgram } from '../shared/project.ts';
import { configOf, hookOf, type PythonTool, settingOf } from '../shared/settings.ts';
import { argsInScope, argvInScope, noSources, type Walk } from '../shared/sources.ts';
import { watchingPython } from '../shared/watch.ts';

export const CONFIGS = ['.isort.cfg'];
const ISORT: PythonTool = { program: pythonProgram('isort'), files: CONFIGS };

const DETECTION = detectionOf(ISORT);

/** pylint depends on isort, so a frozen list of requirements has isort though the project may never run it. */
function unlessIndirect(evidence: Detection['when']): Detection['when'] {
  return (scope) => {
    const file = evidence?.(scope);
    const isSetUp = (): boolean => (configOf(scope, ISORT) ?? hookOf(scope, ISORT.program)) !== undefined;
    return file?.endsWith('.txt') && declaredIn(scope, pythonProgram('pylint')) && !isSetUp() ? undefined : file;
  };
}

const WALK: Walk = {
  // Every flag but those that take a value.
  switches:
    /^(?!(-[abfijlmopstw]|--(sp|settings.*|cr|config-root|profile|jobs|(extend-)?skip(-glob)?|sg|ext|extension|(supported|blocked)-extension|(add|remove)-import|rm|fgw|force-grid-wrap|fs|forced-separate|indent|l[ab]i|lbt|lines-.*|le|line-.*|multi-line|sort-order|nsl|single-line-exclusions|wl|wrap-length|treat-comment-as-code|formatter|sd|section-default|top|nlb|no-lines-before|src(-path)?|(extra-)?builtin|future|thirdparty|project|known-.*|(virtual|conda)-env|py|python-version))$)/,
  sources: /\.(pyi?|pyx|pxd)$/,
  excluded: (invocation) => settingOf(invocation, ISORT, 'skip', 'extend-skip', 'skip-glob', 'extend-skip-glob'),
};

/** It would look for its config beside the first path, and would not skip a path that it is given. */
function scopeFlags({ args }: Invocation): string[] {
  const hasConfig = hasFlag(args, '--sp', '--settings', '--settings-path', '--settings-file');
  return ['--filter-files', ...(hasConfig ? [] : ['--settings-path=.'])];
}

/** It prints nothing of the files that pass, so it is first asked whether there are any. */
async function run(context: RunContext, argv: readonly string[]): Promise<number> {
  const args = argvInScope('isort', WALK, context, argv);
  const { exitCode, stdout } = await context.capture(['--show-files', ...args]);
  if (exitCode === 0 && stdout.trim() === '') throw noSources('isort');
  return watchingPython(context, (watched) => watched.exec(args));
}

const UNSORTED = /^ERROR: (.+) Imports are incorrectly sorted and\/or formatted\.$/;
const FAULT = /Failed to pull configuration .*|Unable to parse file .*|^Broken \d+ paths/m;

function parse({ text, stdout = '' }: ParseInput): ToolReport {
  // A warning, as of a deprecated setting, takes several lines.
  const hasWarning = text.includes('Warning: ');
  const findings = wholeLines(text).flatMap((line): Finding[] => {
    const file = UNSORTED.exec(plainText(line))?.[1];
    if (file !== undefined) return [{ file, line: null, rule: 'imports', message: 'not sorted', gates: true }];
    if (hasWarning && !line.startsWith('ERROR')) return [];
    throw new Error(line);
  });
  const fault = FAULT.exec(`${text}\n${stdout}`)?.[0];
  return { findings, incomplete: fault && `isort could not read its config or every file (${fault})` };
}

export const isortAdapter: AdapterDefinition = {
  slot: 'format',
  description: 'Order of imports (isort)',
  secondary: true,
  detect: { files: [], when: unlessIndirect(DETECTION.when), beside: unlessIndirect(DETECTION.beside) },
  ...argsOfHook(ISORT.program, [
    '--check',
    '--check-only',
    '-c',
    '--diff',
    '--df',
    '--stdout',
    '-d',
    '--color',
    '--interactive',
    '--quiet',
    '-q',
    '--verbose',
    '-v',
    '--format-error=',
    '--format-success=',
  ]),
  reportArgs: (context) => ['--check-only', ...scopeFlags(context)],
  fixArgs: (invocation) => [...scopeFlags(invocation), ...(argsInScope(WALK, invocation) ?? [])],
  run,
  output: { from: 'stderr', format: 'text' },
  parse,
  baseline: true,
  // An import is the project's own when a file or directory has its name.
  reads: {
    kind: 'analyser',
    never: [OTHER_LANGUAGES],
    ignored: ['**/*.{py,pyi,toml,cfg,ini}', '**/.editorconfig'],
    namesOfIgnored: true,
    env: ['PYTHON*'],
    outside: [...CONFIGS, 'pyproject.toml', 'setup.cfg', 'tox.ini', '.editorconfig'],
  },
};
