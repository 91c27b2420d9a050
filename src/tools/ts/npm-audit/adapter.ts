import * as z from 'zod/mini';

import type { AdapterDefinition, ParseInput, ToolReport } from '../../adapter.ts';
import { parseJson, shortfall } from '../../shared/parsing.ts';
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
  const { vulnerabilities, metadata } = parseJson(input.text, NpmReport);
  const packages = Object.values(vulnerabilities);
  // A name in `via` is a dependency, which has an entry of its own.
  const causes = packages.flatMap(({ via }) => via);
  const { findings } = reportOf(
    causes.flatMap((cause) => (typeof cause === 'string' ? [] : [{ ...cause, module_name: cause.name }])),
    input,
  );
  return { findings, incomplete: shortfall('npm audit', metadata.vulnerabilities['total'] ?? 0, packages.length) };
}

export const npmAuditAdapter: AdapterDefinition = {
  ...audit('npm'),
  // With `offline` in an .npmrc, npm asks nobody and reports no vulnerability.
  reportArgs: ['--json', '--offline=false'],
  parse: parseNpm,
};
