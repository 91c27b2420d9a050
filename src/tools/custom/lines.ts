import { splitLines } from '../../lib/text.ts';
import { mayQuoteSecret } from './identity.ts';
import type { CustomReport, ReportedFinding } from './report.ts';

/** `file:line[:column]: message`, or `file(line[,column]): message`. */
const LOCATED = /^(.+?)(?::(\d+)(?::(\d+))?|\((\d+)(?:,(\d+))?\)):(?!\d) *(\S.*)/;

/** What looks like a file before `:line`, and is the hour of a log line or a quoted line of the source. */
const NO_FILE = /(?:^|[\s[(]|\dT)\d\d?$|^(?:\d+ *)?\|/;

const SEVERITY = /^\[?(fatal error|error|warning|warn|note|info|hint|style)(?:\]:?|:| (?=[A-Z]+\d+:)) */i;
const LEADING_CODE = /^([A-Z]{1,5}\d{2,5}):? +/;
const TRAILING_RULE = /\[(-W[a-z=+-]+|[A-Z]{1,5}\d{2,5}|[a-z@][a-z_/.-]*)\]$/;

function diagnosticIn(text: string): ReportedFinding | undefined {
  const match = LOCATED.exec(text.trim());
  const [, file = '', line = match?.[4], column = match?.[5], , , rest = ''] = match ?? [];
  if (!match || NO_FILE.test(file)) return undefined;
  const [prefix = '', severity] = SEVERITY.exec(rest) ?? [];
  const message = rest.slice(prefix.length);
  const [code, leading] = LEADING_CODE.exec(message) ?? [];
  if (code !== undefined) return { file, line, column, severity, rule: leading, message: message.slice(code.length) };
  // A rule is stored as it is, and after such a message the brackets may hold the secret.
  const trailing = mayQuoteSecret(message) ? null : TRAILING_RULE.exec(message);
  return { file, line, column, severity, rule: trailing?.[1], message: message.slice(0, trailing?.index).trimEnd() };
}

/** Reads findings that are printed one to a line, as compilers print them. */
export function parseLines(text: string): CustomReport {
  const diagnostics: ReportedFinding[] = [];
  const others: string[] = [];
  for (const line of splitLines(text)) {
    const diagnostic = diagnosticIn(line);
    if (diagnostic) diagnostics.push(diagnostic);
    else others.push(line);
  }
  return { diagnostics, otherText: others.join('\n') };
}
