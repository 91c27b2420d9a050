import path from 'node:path';

import { statAt } from '../../lib/fs/lenient.ts';
import { splitLines } from '../../lib/text.ts';
import { mayQuoteSecret } from './identity.ts';
import type { CustomReport, ReportedFinding } from './report.ts';

/** `file:line[:column]: message`, or `file(line[,column]): message`. */
const LOCATED = /^(.+?)(?::(\d+)(?::(\d+))?|\((\d+)(?:,(\d+))?\)):(?!\d) *(\S.*)/;

/** What looks like a file before `:line`, and is the hour of a log line or a quoted line of the source. */
const NO_FILE = /(?:^|[\s[(]|\dT)\d\d?$|^(?:\d+ *)?\|/;

/** `file: message`, `file:line message` and the like. A line that ends in a colon only introduces the next. */
const LOOSELY_LOCATED = /^([^\s:][^:]*):(?:(\d{1,9})(?:[:.](\d{1,9}))?[\d.:-]{0,20})? +(\S.*)(?<![:,])$/;

const SEVERITY = /^\[?(fatal error|fatal|error|warning|warn|note|info|hint|style)(?:\]:?|:| (?=[A-Z]+\d+\b)) */i;
const LEADING_CODE = /^([A-Z]{1,5}\d{2,5})(?:\/[a-z/-]+)?:? +/;
const TRAILING_RULE = /\[(-W[a-z=+-]+|[A-Z]{1,5}\d{2,5}|[a-z@][a-z_/.-]*)\]$/;

function partsOf(text: string): Pick<ReportedFinding, 'severity' | 'rule' | 'message'> {
  const [prefix = '', severity] = SEVERITY.exec(text) ?? [];
  const message = text.slice(prefix.length);
  // A rule is stored as it is, and in a message about a secret it may be the secret.
  const isRisky = mayQuoteSecret(message);
  const [code, rule = ''] = LEADING_CODE.exec(message) ?? [];
  if (code !== undefined && (!isRisky || /^[A-Z]\d{3}$/.test(rule)))
    return { severity, rule, message: message.slice(code.length) };
  const trailing = isRisky ? null : TRAILING_RULE.exec(message);
  return { severity, rule: trailing?.[1], message: message.slice(0, trailing?.index).trimEnd() };
}

function located(text: string): ReportedFinding | undefined {
  const match = LOCATED.exec(text.trim());
  const [, file = '', line = match?.[4], column = match?.[5], , , rest = ''] = match ?? [];
  return match && !NO_FILE.test(file) ? { file, line, column, ...partsOf(rest) } : undefined;
}

/**
 * Reads findings that are printed one to a line, as compilers print them. `failedIn` is the directory of a tool that
 * failed. Any line that starts with a file there then counts, or old findings could hide a new one of another form.
 */
export function parseLines(text: string, failedIn: string | undefined): CustomReport {
  const known = new Map<string, boolean>();
  const looselyLocated = (printed: string): ReportedFinding | undefined => {
    const [, file, line, column, rest = ''] = LOOSELY_LOCATED.exec(printed.trimEnd()) ?? [];
    if (failedIn === undefined || file === undefined) return undefined;
    if (!known.has(file)) known.set(file, statAt(path.resolve(failedIn, file))?.isFile() === true);
    return known.get(file) ? { file, line, column, ...partsOf(rest) } : undefined;
  };
  const diagnostics: ReportedFinding[] = [];
  const others: string[] = [];
  for (const line of splitLines(text)) {
    const diagnostic = located(line) ?? looselyLocated(line);
    if (diagnostic) diagnostics.push(diagnostic);
    else others.push(line);
  }
  return { diagnostics, otherText: others.join('\n') };
}
