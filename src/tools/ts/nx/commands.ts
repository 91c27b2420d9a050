// The plain commands that Nx's executors start.
import path from 'node:path';

import { isInside } from '../../../lib/fs/paths.ts';
import { shellLine, shellWord } from '../../../lib/text.ts';
import { isRecord, stringAt, stringsIn, valueAt } from '../../../lib/unknown.ts';
import type { RunnerTask } from '../../facets.ts';
import { JEST_ENV } from './plugins.ts';
import { type NxTarget, RUN_COMMANDS } from './targets.ts';

type Commands = RunnerTask['commands'];
type Options = NxTarget['options'];

/** Fills in Nx's variables. The top of the workspace is `.`, so each path is from there. */
function filledIn(text: string, { project }: NxTarget): string {
  const values: Record<string, string> = {
    projectRoot: project.directory,
    projectName: project.name,
    workspaceRoot: '.',
  };
  return text
    .replaceAll('{workspaceRoot}/', '')
    .replaceAll(/\{(projectRoot|projectName|workspaceRoot)\}/g, (_, key: string) => values[key] ?? '');
}

/** Options as flags. `undefined` when one is no plain value. */
function flagsOf(options: Options): string[] | undefined {
  const entries = Object.entries(options).filter(([, value]) => value !== undefined);
  if (entries.some(([, value]) => typeof value === 'object')) return undefined;
  return entries.map(([key, value]) => shellWord(`--${key}=${String(value)}`));
}

function assignmentsOf(env: unknown): string[] {
  return Object.entries(isRecord(env) ? env : {}).map(([name, value]) => `${name}=${shellWord(String(value))}`);
}

function runCommands(target: NxTarget): Commands {
  const { command, commands, cwd, env, args, forwardAllArgs, ...rest } = target.options;
  const {
    parallel: _parallel,
    color: _color,
    tty: _tty,
    usePty: _usePty,
    streamOutput: _streamOutput,
    ...unknown
  } = rest;
  // Nx passes the options that it does not know on to each command.
  const flags = flagsOf(unknown);
  const assignments = assignmentsOf(env);
  if (!flags || 'envFile' in unknown || 'readyWhen' in unknown) return [];
  const entries = command === undefined ? [commands ?? []].flat() : [stringsIn(command).join(' ')];
  const texts = entries.map((entry) => {
    const isForwarded = (valueAt(entry, 'forwardAllArgs') ?? forwardAllArgs) !== false;
    const text = stringAt(entry, 'command') ?? stringsIn(entry).join('');
    return filledIn([...assignments, text, ...(isForwarded ? [...flags, ...stringsIn(args)] : [])].join(' '), target);
  });
  // An assignment would reach only the first command of several.
  const isUnclear = (text: string): boolean =>
    text.includes('{args') || (assignments.length > 0 && /[;&|$\n]/.test(text));
  const directory = path.posix.join(filledIn(stringsIn(cwd).join(''), target), '.').replace(/\/$/, '');
  return texts.some(isUnclear) ? [] : texts.map((text) => ({ text, directory }));
}

/** A command in the project's directory. There is none if an option is left that it does not account for. */
function inProject({ project }: NxTarget, words: readonly (string | undefined)[], left: Options): Commands {
  const isKnown = Object.keys(left).length === 0 && !words.includes(undefined);
  return isKnown ? [{ text: shellLine(words.flatMap(stringsIn)), directory: project.directory }] : [];
}

/** A path from the project's directory, or `undefined` when it is outside. */
function fromProject(file: string, target: NxTarget): string | undefined {
  const [{ directory }, filled] = [target.project, filledIn(file, target)];
  return isInside(directory, filled) ? path.posix.relative(directory, filled) || '.' : undefined;
}

function eslint(target: NxTarget): Commands {
  const { lintFilePatterns, maxWarnings, ...left } = target.options;
  const patterns = stringsIn(lintFilePatterns).map((pattern) => fromProject(pattern, target));
  const operands = patterns.length > 0 ? [...patterns, '--no-error-on-unmatched-pattern'] : ['.'];
  const limit = typeof maxWarnings === 'number' ? [`--max-warnings=${maxWarnings}`] : [];
  return inProject(target, ['eslint', ...operands, ...limit], left);
}

/** Jest runs at the top of the workspace, which a test can see. */
function jest(target: NxTarget): Commands {
  const { jestConfig, tsConfig: _tsConfig, passWithNoTests, ...left } = target.options;
  if (typeof jestConfig !== 'string' || Object.keys(left).length > 0) return [];
  const words = ['jest', '--config', filledIn(jestConfig, target), ...(passWithNoTests ? ['--passWithNoTests'] : [])];
  return [
    { text: [...assignmentsOf(jestConfig.endsWith('ts') && JEST_ENV), shellLine(words)].join(' '), directory: '.' },
  ];
}

function vitest(target: NxTarget): Commands {
  const {
    configFile,
    config = configFile,
    passWithNoTests,
    reportsDirectory: _reportsDirectory,
    ...left
  } = target.options;
  const named = stringsIn(config).flatMap((file) => ['--config', fromProject(file, target)]);
  return inProject(target, ['vitest', 'run', ...named, ...(passWithNoTests ? ['--passWithNoTests'] : [])], left);
}

const EXECUTORS: ReadonlyMap<string | undefined, (target: NxTarget) => Commands> = new Map([
  [RUN_COMMANDS, runCommands],
  ['@nx/eslint:lint', eslint],
  ['@nx/jest:jest', jest],
  ['@nx/vite:test', vitest],
  ['@nx/vitest:test', vitest],
]);

/** There are none for a target that only Nx can run. */
export function commandsOf(target: NxTarget): Commands {
  return EXECUTORS.get(target.executor)?.(target) ?? [];
}
