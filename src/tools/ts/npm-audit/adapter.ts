import * as z from 'zod/mini';

import type { AdapterDefinition, ParseInput, ToolReport } from '../../adapter.ts';
import { parseJson } from '../../shared/parsing.ts';
import { Advisory, audit, failureIn, Metadata, reportOf } from '../shared/audit.ts';

const NpmReport = z.object({
  vulnerabilities: z.record(
    z.string(),
    z.object({ via: z.array(z.union([z.string(), z.extend(Advisory, { name: z.string() })])) }),
  ),
  metadata: Metadata,
});

function parseNpm(input: ParseInput): ToolReport {
  const failure = failureIn(input.text);
  if (failure) return failure;
  // A name in `via` is a dependency, which has an entry of its own.
  const causes = Object.values(parseJson(input.text, NpmReport).vulnerabilities).flatMap(({ via }) => via);
  return reportOf(
    causes.flatMap((cause) => (typeof cause === 'string' ? [] : [{ ...cause, module_name: cause.name }])),
    input,
  );
}

export const npmAuditAdapter: AdapterDefinition = {
  ...audit('npm'),
  // With `offline` in an .npmrc, npm asks nobody and reports no vulnerability.
  reportArgs: ['--json', '--offline=false'],
  parse: parseNpm,
};
