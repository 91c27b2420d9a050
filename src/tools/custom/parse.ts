import { plainText, truncate } from '../../lib/text.ts';
import type { Finding } from '../../model/finding.ts';
import type { FindingsFormat } from '../../model/findings-format.ts';
import type { ParseInput, ToolReport } from '../adapter.ts';
import { withoutNumbers } from '../shared/parsing.ts';
import { parseCheckstyle } from './checkstyle.ts';
import { identityOf } from './identity.ts';
import { parseLines } from './lines.ts';
import { parseWithPattern } from './pattern.ts';
import type { CustomReport, ReportedFinding } from './report.ts';
import { parseSarif } from './sarif.ts';

const IS_MILD = /^(warn(ing)?|note|notice|info|information|hint|style|none)$/i;

/** How Python, Go, Rust, Java and Node die. All but Go and Rust then exit with 1, as most tools do for findings. */
const STACK_TRACE =
  /^(?:Traceback \(most recent call last\)|panic: |thread '.{0,200} panicked at|Exception in thread |Node\.js v\d|    at .*(?::\d+){2}\)?$)/m;

/** An error about no line, as in `error: cannot read a.c` or `a.c: error: not found`. */
const UNPLACED_ERROR = /^(?:[^\s:]+: )?(?:fatal|error)\b.*/gim;

/** A file that does not parse hides its other findings, so such a finding is never grandfathered. */
const SYNTAX_ERROR =
  /\b(?:syntax ?error|invalid syntax|pars(?:e|ing) ?error|(?:could ?n[o']t|cannot|unable to|failed to) parse)\b|^unexpected .{0,80}\nexpecting/im;

function readReport({ format, pattern, file }: FindingsFormat, { text, stderr }: ParseInput): CustomReport {
  if (format === 'sarif') return parseSarif(text);
  if (format === 'checkstyle') return parseCheckstyle(text);
  // Compilers print their findings on stderr, and linters on stdout.
  const printed = plainText(file === undefined ? `${text}\n${stderr}` : text);
  const report = pattern === undefined ? parseLines(printed) : parseWithPattern(pattern, printed);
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

/** These count as findings, so that old findings cannot make a run green that also failed in a new way. */
function unplacedErrors(text: string): Finding[] {
  return (text.match(UNPLACED_ERROR) ?? []).map((message) => ({
    ...findingOf({ file: undefined, message }, true),
    // It may be the tool's closing count.
    stableMessage: withoutNumbers(message),
    sizes: undefined,
  }));
}

/** Parses the output of a custom check. `tool` is its name in a reason. */
export function parseCustom(tool: string, format: FindingsFormat, input: ParseInput): ToolReport {
  const hasFailed = (format.exitCodes ?? [1]).includes(input.exitCode);
  // What a tool prints as it crashes is no finding, and the verdict reports the exit code.
  if (!hasFailed && input.exitCode !== 0) return { findings: [] };
  const { diagnostics, failure, otherText = '' } = readReport(format, input);
  if (failure !== undefined) return { findings: [], incomplete: `${tool} failed: ${truncate(failure, 200)}` };
  if (input.exitCode !== 0 && STACK_TRACE.test(otherText))
    return { findings: [], incomplete: `${tool} crashed with a stack trace` };
  const findings = diagnostics.map((diagnostic) => findingOf(diagnostic, hasFailed));
  const others = input.exitCode !== 0 && findings.length > 0 ? unplacedErrors(otherText) : [];
  const isUnparsed = findings.some(({ gates, message }) => gates && SYNTAX_ERROR.test(message));
  return {
    findings: [...findings, ...others],
    incomplete: isUnparsed ? `${tool} could not parse a file, which may hide other findings` : undefined,
  };
}
