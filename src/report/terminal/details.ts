import path from 'node:path';

import { isFile, readText, realPath, statOf } from '../../lib/fs/files.ts';
import { ancestorsWithin, isInside } from '../../lib/fs/paths.ts';
import { oneLine, plainText, shellLine, shellWord, splitLines, truncate } from '../../lib/text.ts';
import type { Finding } from '../../model/finding.ts';
import type { PlannedCheck } from '../../model/plan.ts';
import { briefOutput, outputLines } from './test-output.ts';

const MAX_SOURCE_BYTES = 4 * 1024 * 1024;
const MAX_SOURCE_LENGTH = 160;

/** How much is said below a finding's own line. */
export interface DetailOptions {
  /** The project root. Without it there is no command that reruns a test, and no source line. */
  readonly root?: string | undefined;
  readonly showsSource?: boolean | undefined;
  /** Keeps all of a test's output. */
  readonly isWhole?: boolean;
}

/** The check's program as a person in its directory would type it. */
function programOf({ programs: [program], cwd }: PlannedCheck, root: string): string[] | undefined {
  if (!program) return undefined;
  const directory = path.join(root, cwd);
  const installed = ancestorsWithin(root, directory).map((each) => path.join(each, 'node_modules/.bin', program.bin));
  const shim = program.pinSource === 'js-lockfile' ? installed.find(isFile) : undefined;
  const words = shim ? [shim] : program.pinSource === 'path' ? [program.bin] : program.command;
  return words.map((word) => (path.isAbsolute(word) && isInside(root, word) ? path.relative(directory, word) : word));
}

/** A line of shell for the project root. */
function rerunLine(check: PlannedCheck, args: readonly string[], root: string): string[] {
  const program = programOf(check, root);
  if (!program) return [];
  const variables = Object.entries(check.env ?? {}).map(([name, value]) => `${name}=${shellWord(value)}`);
  const command = [...variables, shellLine([...program, ...args])].join(' ');
  const line = check.cwd === '.' ? command : `(cd ${shellWord(check.cwd)} && ${command})`;
  // A command that was cut or cleaned would run something else.
  return line.length <= 1000 && plainText(line) === line && !line.includes('\n') ? [`rerun: ${line}`] : [];
}

function sourceLine(root: string, { file, line, column = 1 }: Pick<Finding, 'file' | 'line' | 'column'>): string[] {
  const absolute = path.resolve(root, file ?? '.');
  const stats = line === null || !isInside(root, realPath(absolute)) ? undefined : statOf(absolute);
  if (line === null || !stats?.isFile() || stats.size > MAX_SOURCE_BYTES) return [];
  const text = splitLines(readText(absolute) ?? '')[line - 1] ?? '';
  const start = column > MAX_SOURCE_LENGTH ? column - MAX_SOURCE_LENGTH / 2 : 0;
  const shown = truncate(oneLine(text.slice(start, start + 2 * MAX_SOURCE_LENGTH).toWellFormed()), MAX_SOURCE_LENGTH);
  return shown === '' ? [] : [`${line} | ${start > 0 ? '…' : ''}${shown}`];
}

/** The lines that go below a finding: its source, and for a test what differed, where it threw and how to rerun it. */
export function detailLines(
  finding: Finding,
  check: PlannedCheck,
  { root, showsSource, isWhole }: DetailOptions,
): string[] {
  const { test, isSensitive } = finding;
  const sourceAt = (place: Parameters<typeof sourceLine>[1]): string[] =>
    showsSource && root !== undefined && !isSensitive ? sourceLine(root, place) : [];
  const { thrownAt, rerun, output = '' } = test ?? {};
  return [
    ...sourceAt(finding),
    ...(isWhole ? outputLines(output) : briefOutput(output)),
    ...(thrownAt ? [oneLine(`thrown at ${thrownAt.file}:${thrownAt.line}`), ...sourceAt(thrownAt)] : []),
    ...(rerun && root !== undefined ? rerunLine(check, rerun, root) : []),
  ].map((line) => `  ${line}`);
}
