import * as z from 'zod/mini';

import { findUpward } from '../../../project/find-upward.ts';
import type { AdapterDefinition, ParseInput, ToolReport } from '../../adapter.ts';
import { nonBlankLines, parseJson } from '../../shared/parsing.ts';
import { Advisory, audit, reportOf, unanswered } from '../shared/audit.ts';

const BunReport = z.record(z.string(), z.array(Advisory));

function parseBun(input: ParseInput): ToolReport {
  if (input.text.trim() === '') return unanswered(nonBlankLines(input.stderr).at(-1) ?? 'bun printed nothing');
  const packages = Object.entries(parseJson(input.text, BunReport));
  return reportOf(
    packages.flatMap(([name, list]) => list.map((advisory) => ({ ...advisory, module_name: name }))),
    input,
  );
}

export const bunAuditAdapter: AdapterDefinition = {
  ...audit('bun'),
  unavailable: (scope) =>
    findUpward(scope, 'bun.lockb') && !findUpward(scope, 'bun.lock')
      ? 'bun audit needs the text lockfile, bun.lock'
      : undefined,
  parse: parseBun,
};
