import { stripVTControlCharacters } from 'node:util';

import { flagValue } from '../../../lib/process/arguments.ts';
import { splitLines } from '../../../lib/text.ts';
import type { Finding } from '../../../model/finding.ts';
import type { ParseInput, ToolReport } from '../../adapter.ts';
import { shortfall, sumOf } from '../../shared/parsing.ts';
import { isSyntaxError } from '../shared/error-codes.ts';
import { typeErrorIdentity } from '../shared/type-errors.ts';

/** It colours its output whatever it is told, and shows each quoted line of source after a number in reverse video. */
const QUOTED_SOURCE = '\u001B[7m';
const DIAGNOSTIC = /^(.+?):(\d+):(\d+) - (error|warning) (?:(?:TS|ts\()(-?\d+)\)?|(\S*)): (.*)$/;
const RESULT = /^Result \((\d+) files?\): \n((?:- \d+ (?:error|warning|hint)s?\n)+)/m;

/** The lowest severity that fails the run. */
export function failingSeverity(args: readonly string[]): string {
  return flagValue(args, '--minimumFailingSeverity', '--minimum-failing-severity') ?? 'error';
}

function findingIn(line: string, warningsGate: boolean): Finding[] {
  const [, file, row, column, severity, code, source, message] = DIAGNOSTIC.exec(line) ?? [];
  if (file === undefined || message === undefined) return [];
  const gates = severity === 'error' || warningsGate;
  const kind = code === undefined ? { rule: source || 'astro' } : { rule: `TS${code}`, ...typeErrorIdentity(message) };
  return [{ file, line: Number(row), column: Number(column), message, gates, ...kind }];
}

/** Astro's compiler reports an error only for a component that it cannot read. */
const isUnparsed = ({ rule, gates }: Finding): boolean =>
  rule.startsWith('TS') ? isSyntaxError(Number(rule.slice(2))) : gates;

export function parseReport({ text, args }: ParseInput): ToolReport {
  const lines = splitLines(text)
    .filter((line) => !line.startsWith(QUOTED_SOURCE))
    .map(stripVTControlCharacters);
  const [, fileCount, counts] = RESULT.exec(lines.join('\n')) ?? [];
  if (counts === undefined) throw new Error('it has no result');
  // It prints a hint as a warning, but the adapter asks for hints only when they fail the run.
  const findings = lines.flatMap((line) => findingIn(line, failingSeverity(args) !== 'error'));
  const unparsed = lines.flatMap((line) => findingIn(line, false)).find(isUnparsed);
  const counted = sumOf((counts.match(/\d+/g) ?? []).map(Number));
  if (unparsed) return { findings, incomplete: `${unparsed.file} does not parse` };
  if (fileCount === '0') return { findings, incomplete: 'astro check checked no file' };
  return { findings, incomplete: shortfall('astro check', counted, findings.length) };
}
