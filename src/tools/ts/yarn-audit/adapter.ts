import * as z from 'zod/mini';

import { valueAt } from '../../../lib/unknown.ts';
import type { AdapterDefinition, ParseInput, ToolReport } from '../../adapter.ts';
import { nonBlankLines, parseJsonLines } from '../../shared/parsing.ts';
import { audit, failingSeverityIndex, NamedAdvisory, reportOf, unanswered } from '../shared/audit.ts';
import { isClassicYarn } from '../shared/manager.ts';

const YarnLine = z.object({
  value: z.string(),
  children: z.object({
    ID: z.union([z.string(), z.number()]),
    Issue: z.string(),
    URL: z.optional(z.string()),
    Severity: z.string(),
  }),
});
const ClassicLine = z.object({ type: z.string(), data: z.unknown() });

function classicAdvisories(text: string): NamedAdvisory[] | undefined {
  const lines = parseJsonLines(text, ClassicLine);
  if (!lines.some(({ type }) => type === 'auditSummary')) return undefined;
  return lines
    .filter(({ type, data }) => type === 'auditAdvisory' || valueAt(data, 'advisory') !== undefined)
    .map(({ data }) => z.parse(z.object({ advisory: NamedAdvisory }), data).advisory);
}

function parseYarn(input: ParseInput): ToolReport {
  const { text, exitCode } = input;
  if (text.startsWith('➤')) return unanswered(nonBlankLines(text)[0] ?? '');
  const advisories = text.startsWith('{"type":')
    ? classicAdvisories(text)
    : parseJsonLines(text, YarnLine).map(({ value, children: { ID, Issue, URL, Severity } }) => ({
        module_name: value,
        title: Issue,
        url: URL ?? String(ID),
        severity: Severity,
      }));
  return !advisories || (advisories.length === 0 && exitCode !== 0)
    ? unanswered('see what yarn printed')
    : reportOf(advisories, input);
}

export const yarnAuditAdapter: AdapterDefinition = {
  ...audit('yarn'),
  async run(context) {
    const { args } = context;
    if (!isClassicYarn(context))
      return context.exec(['npm', 'audit', '--json', '--all', '--recursive', '--no-deprecations', ...args]);
    // Yarn 1 sets one bit for each severity that it found, even below `--level`.
    const severityBits = await context.exec(['audit', '--json', ...args]);
    const failingBits = severityBits >> Math.max(0, failingSeverityIndex(args));
    return Math.sign(failingBits);
  },
  output: { from: 'stdout', format: 'jsonl' },
  parse: parseYarn,
};
