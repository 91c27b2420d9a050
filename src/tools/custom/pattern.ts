import vm from 'node:vm';

import { valueAt } from '../../lib/unknown.ts';
import { PATTERN_FLAGS } from '../../model/findings-format.ts';
import type { CustomReport, ReportedFinding } from './report.ts';

/** A sound pattern reads a megabyte in a few milliseconds. */
const BASE_LIMIT_MS = 3000;
const CHARACTERS_PER_MS = 2000;

function matchesOf(pattern: string, text: string): CustomReport {
  const diagnostics: ReportedFinding[] = [];
  const others: string[] = [];
  let end = 0;
  for (const { 0: whole, index, groups = {} } of text.matchAll(new RegExp(pattern, PATTERN_FLAGS))) {
    if (whole.trim() === '') continue;
    const { file, line, column, rule, severity, size, message = '' } = groups;
    diagnostics.push({ file: file?.trim(), line, column, rule, severity, size, message: message.trim() });
    others.push(text.slice(end, index));
    end = index + whole.length;
  }
  return { diagnostics, otherText: [...others, text.slice(end)].join('\n') };
}

/** Reads findings with the user's pattern. One that backtracks without end is stopped, which only `vm` can do. */
export function parseWithPattern(pattern: string, text: string): CustomReport {
  const timeout = BASE_LIMIT_MS + Math.round(text.length / CHARACTERS_PER_MS);
  try {
    return vm.runInNewContext('match()', { match: () => matchesOf(pattern, text) }, { timeout });
  } catch (error) {
    // The error comes from the other context, so it is no instance of this one's `Error`.
    if (valueAt(error, 'code') !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    const advice = 'Start it with ^, and remove any repetition inside a repetition';
    return { diagnostics: [], failure: `the pattern took over ${Math.floor(timeout / 1000)} s. ${advice}` };
  }
}
