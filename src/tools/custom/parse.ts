import { plainText, truncate } from '../../lib/text.ts';
import type { Finding } from '../../model/finding.ts';
import type { FindingsFormat } from '../../model/findings-format.ts';
import type { ParseInput, ToolReport } from '../adapter.ts';
import { parseCheckstyle } from './checkstyle.ts';
import { identityOf } from './identity.ts';
import { parseLines } from './lines.ts';
import { parseWithPattern } from './pattern.ts';
import type { CustomReport, ReportedFinding } from './report.ts';
import { parseSarif } from './sarif.ts';
import { signOfCrash, stopsItsFile } from './stops.ts';

const IS_MILD = /^(warn(ing)?|note|notice|info|information|hint|style|none)$/i;

function readReport(
  { format, pattern, file }: FindingsFormat,
  { text, stderr, cwd }: ParseInput,
  hasFailed: boolean,
): CustomReport {
  if (format === 'sarif') return parseSarif(text);
  if (format === 'checkstyle') return parseCheckstyle(text);
  // Compilers print their findings on stderr, and linters on stdout.
  const output = file === undefined ? `${text}\n${stderr}` : text;
  // A progress bar ends each of its lines with a lone carriage return.
  const printed = plainText(output.replaceAll(/\r(?!\n)/g, '\n'));
  const report =
    pattern === undefined ? parseLines(printed, hasFailed ? cwd : undefined) : parseWithPattern(pattern, printed);
  return file === undefined ? report : { ...report, otherText: `${report.otherText ?? ''}\n${plainText(stderr)}` };
}

function positiveInteger(value: ReportedFinding['line']): number | undefined {
  const number = Number(value);
  return Number.isSafeInteger(number) && number > 0 ? number : undefined;
}

function findingOf(diagnostic: ReportedFinding, hasFailed: boolean): Finding {
  const { file, line, column, rule, severity, message } = diagnostic;
  return {
    file: file || null,
    line: positiveInteger(line) ?? null,
    column: positiveInteger(column),
    rule: rule || severity?.toLowerCase() || 'error',
    message,
    // Which severities fail an unknown tool is unknown, so all of them count once it has failed.
    gates: hasFailed || !IS_MILD.test(severity ?? ''),
    ...identityOf(diagnostic),
  };
}

/** Parses the output of a custom check. `tool` is its name in a reason. */
export function parseCustom(tool: string, format: FindingsFormat, input: ParseInput): ToolReport {
  const hasFailed = (format.exitCodes ?? [1]).includes(input.exitCode);
  // What a tool prints as it crashes is no finding, and the verdict reports the exit code.
  if (!hasFailed && input.exitCode !== 0) return { findings: [] };
  const { diagnostics, failure, otherText = '' } = readReport(format, input, hasFailed);
  const crash = failure ?? (input.exitCode === 0 ? undefined : signOfCrash(otherText));
  if (crash !== undefined) return { findings: [], incomplete: `${tool} did not finish: ${truncate(crash, 200)}` };
  if (input.exitCode !== 0 && diagnostics.length === 0) {
    const advice = `If it printed any, correct the check's "findings"`;
    return {
      findings: [],
      incomplete: `${tool} exited with code ${input.exitCode}, and no finding says why. ${advice}`,
    };
  }
  const findings = diagnostics.map((diagnostic) => findingOf(diagnostic, hasFailed));
  const isUnparsed = diagnostics.some((diagnostic, index) => findings[index]?.gates && stopsItsFile(diagnostic));
  return {
    findings,
    incomplete: isUnparsed ? `${tool} could not parse a file, which may hide other findings` : undefined,
  };
}
