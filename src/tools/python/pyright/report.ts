import * as z from 'zod/mini';

import type { Finding } from '../../../model/finding.ts';
import type { ParseInput, ToolReport } from '../../adapter.ts';
import { parseJson, shortfall } from '../../shared/parsing.ts';
import { uninstalledDependency } from '../shared/imports.ts';
import { stableTypeMessage } from '../shared/type-errors.ts';

const Report = z.object({
  generalDiagnostics: z.array(
    z.object({
      file: z.string(),
      severity: z.string(),
      message: z.string(),
      rule: z.optional(z.string()),
      range: z.optional(z.object({ start: z.object({ line: z.number(), character: z.number() }) })),
    }),
  ),
  summary: z.object({ filesAnalyzed: z.number(), errorCount: z.number() }),
});

/** It goes on without the setting, or without the whole file, and may then exit 0. */
const CONFIG_FAULT = /^(Config |invalid "|unknown config option|Invalid "|.* could not be (parsed|read)).*/m;

/** `failsOnWarnings` is asked only when errors explain the exit code, which then says nothing of the warnings. */
export function parseReport(tool: string, input: ParseInput, failsOnWarnings: () => boolean): ToolReport {
  const { text, stderr, exitCode, cwd } = input;
  const { generalDiagnostics, summary } = parseJson(text.replace(/^baseline file is outdated.*/, ''), Report);
  const warningsGate =
    exitCode !== 0 && (summary.errorCount === 0 || input.args.includes('--warnings') || failsOnWarnings());
  const findings = generalDiagnostics.map(({ file, severity, message, rule = tool, range }): Finding => ({
    file,
    line: range ? range.start.line + 1 : null,
    column: range && range.start.character + 1,
    rule,
    message,
    stableMessage: stableTypeMessage(message),
    gates: severity === 'warning' ? warningsGate : severity !== 'information',
  }));
  const fault = CONFIG_FAULT.exec(stderr)?.[0];
  if (fault) return { findings, incomplete: `${tool} could not use all of its config (${fault})` };
  if (summary.filesAnalyzed === 0) return { findings, incomplete: `${tool} found no Python file to check` };
  // Only a syntax error has no rule.
  if (generalDiagnostics.some(({ rule, severity }) => rule === undefined && severity === 'error'))
    return { findings, incomplete: `a syntax error kept ${tool} from checking every type` };
  const listed = generalDiagnostics.filter(({ severity }) => !/^(warning|information)$/.test(severity)).length;
  return { findings, incomplete: shortfall(tool, summary.errorCount, listed) ?? uninstalledDependency(findings, cwd) };
}
