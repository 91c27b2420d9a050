import fs from 'node:fs';
import path from 'node:path';

import { parse } from 'shell-quote';

import { readStart } from '../../lib/fs/files.ts';
import { statAt } from '../../lib/fs/lenient.ts';
import type { Env } from '../../model/io.ts';
import { type EventKind, type GlobSearch, PROBE_VARIABLE, type ProbeSettings } from '../../model/observation.ts';

export interface ProcessStart {
  /** The program, then its arguments. */
  readonly words: readonly string[];
  readonly cwd: string;
  readonly env: Env;
}

type Report = (kind: EventKind, value: string) => void;

/** With one of these, Node does not load the probe, or does its work where the probe cannot see. */
const UNSEEN_FLAGS =
  /^--(run|watch|(experimental-)?permission|experimental-(default-)?config-file|snapshot-blob|frozen-intrinsics)(=|$)/;
const NODE_SHEBANG = /^#!.*\bnode(js)?\b/;
/** The shell script that pnpm writes to start a package's program. */
const BIN_SHIM = /^\s*exec node\s+"\$basedir\/[^"]+" "\$@"$/m;
const SHELLS = /^(sh|bash|dash)$/;
const HARMLESS_BUILT_INS = /^(echo|true|false|exit|:)$/;

function findProgram({ words: [name = ''], cwd, env }: ProcessStart, report: Report): string | undefined {
  const directories = name.includes('/') ? [''] : (env['PATH'] ?? '').split(path.delimiter);
  for (const file of directories.map((directory) => path.resolve(cwd, directory, name))) {
    const isFound = statAt(file)?.isFile() ?? false;
    report(statAt(file) ? 'exists' : 'absent', file);
    if (isFound) return file;
  }
  return undefined;
}

/** A program may be executable and no more. */
function isReadable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/** Node reads these files before it loads the probe. */
function isNodeSeen({ words, cwd, env }: ProcessStart, report: Report): boolean {
  for (const [index, word] of words.entries()) {
    const [, flag, value = words[index + 1] ?? ''] = /^(--env-file(?:-if-exists)?)(?:=(.*))?$/s.exec(word) ?? [];
    if (flag) report(statAt(path.resolve(cwd, value)) ? 'read' : 'absent', path.resolve(cwd, value));
  }
  const scripts: GlobSearch = { cwd, include: ['**/*.{js,cjs,mjs,ts,cts,mts}'], exclude: ['**/node_modules/**'] };
  if (words.includes('--test')) report('glob', JSON.stringify(scripts));
  return ![...words, ...(env['NODE_OPTIONS'] ?? '').split(' ')].some((word) => UNSEEN_FLAGS.test(word));
}

/** Splits a line of shell into its commands. It gives up on whatever lets the shell itself read a file. */
function commandsOf(line: string, { cwd, env }: ProcessStart, report: Report): string[][] | undefined {
  if (/[`\n~]|\$[({]/.test(line)) return undefined;
  const commands: string[][] = [[]];
  const expand = (name: string): string => {
    report('variable', name);
    return env[name] ?? '';
  };
  for (const entry of parse(line, expand)) {
    if (typeof entry === 'string') commands.at(-1)?.push(entry);
    else if ('pattern' in entry && !/^\/|\.\./.test(entry.pattern))
      report(
        'glob',
        JSON.stringify({ cwd, include: [entry.pattern, `${entry.pattern}/**`], exclude: [] } satisfies GlobSearch),
      );
    else if ('op' in entry && /^(&&|\|\||;|\|)$/.test(entry.op)) commands.push([]);
    else return undefined;
  }
  return commands;
}

function isShellLineSeen(line: string, shell: ProcessStart, report: Report): boolean {
  const isSeen = (command: readonly string[]): boolean => {
    const start = command.findIndex((word) => !/^\w+=/.test(word));
    const words = command.slice(start);
    if (start === -1 || command.slice(0, start).some((word) => /^(PATH|NODE_OPTIONS)=/.test(word))) return false;
    return HARMLESS_BUILT_INS.test(words[0] ?? '') || isSeenByProbe({ ...shell, words }, report);
  };
  return !shell.env['BASH_ENV'] && (commandsOf(line, shell, report)?.every(isSeen) ?? false);
}

/** Whether all the work of a command is done by Node with the probe loaded. It reports what is read on the way there. */
export function isSeenByProbe(command: ProcessStart, report: Report): boolean {
  const file = findProgram(command, report);
  if (file === undefined) return false;
  const [, flag, line] = command.words;
  if (file === process.execPath || /^node(js)?$/.test(path.basename(file))) return isNodeSeen(command, report);
  if (SHELLS.test(path.basename(file))) return flag === '-c' && isShellLineSeen(line ?? '', command, report);
  const start = isReadable(file) ? readStart(file, 256).toString() : '';
  const [shebang = ''] = NODE_SHEBANG.test(start) ? start.split('\n') : [];
  if (shebang) {
    report('read', file);
    return isNodeSeen({ ...command, words: shebang.split(/\s+/) }, report);
  }
  return file.includes('/.bin/') && start.startsWith('#!/bin/sh') && BIN_SHIM.test(fs.readFileSync(file, 'utf8'));
}

const preloadOption = (probeFile: string): string => `--require ${JSON.stringify(probeFile)}`;

/** The variables that make Node load the probe, ahead of any other script. */
export function probeVariables(env: Env, probeFile: string, settings: ProbeSettings): Record<string, string> {
  const own = env['NODE_OPTIONS'];
  return {
    NODE_OPTIONS: own === undefined ? preloadOption(probeFile) : `${preloadOption(probeFile)} ${own}`,
    [PROBE_VARIABLE]: JSON.stringify(settings),
  };
}

/** Undoes `probeVariables`, so that the tool sees the environment that it would have had. */
export function removeProbeVariables(env: NodeJS.ProcessEnv, probeFile: string): void {
  const own = env['NODE_OPTIONS']?.replace(preloadOption(probeFile), '');
  if (own) env['NODE_OPTIONS'] = own.replace(/^ /, '');
  else delete env['NODE_OPTIONS'];
  delete env[PROBE_VARIABLE];
}
