import * as z from 'zod/mini';

import { splitArgs } from '../../../lib/process/operands.ts';
import type { Finding } from '../../../model/finding.ts';
import type { AdapterDefinition, ParseInput, ToolReport } from '../../adapter.ts';
import { nonBlankLines, parseJson, shortfall, sumOf } from '../../shared/parsing.ts';
import { configurationFiles } from '../shared/modules.ts';

const Misconfiguration = z.object({
  ID: z.string(),
  Message: z.string(),
  Severity: z.string(),
  Status: z.string(),
  CauseMetadata: z.optional(z.object({ Resource: z.optional(z.string()), StartLine: z.optional(z.number()) })),
});

const Report = z.object({
  SchemaVersion: z.literal(2),
  Results: z.optional(
    z.array(
      z.object({
        Target: z.string(),
        MisconfSummary: z.optional(z.object({ Failures: z.number() })),
        Misconfigurations: z.optional(z.array(Misconfiguration)),
      }),
    ),
  ),
});

/** Its checks for secrets in a ConfigMap quote the start of each line that they match. */
const QUOTES_CONFIG_MAP = 'in key(s) or value(s)';

function parse({ text, stderr }: ParseInput): ToolReport {
  const { Results = [] } = parseJson(text, Report);
  const findings = Results.flatMap(({ Target, Misconfigurations = [] }) =>
    Misconfigurations.filter(({ Status }) => !['PASS', 'EXCEPTION'].includes(Status)).map(
      ({ ID, Message, Severity, CauseMetadata }): Finding => ({
        file: Target,
        line: CauseMetadata?.StartLine ?? null,
        rule: ID,
        message: `${CauseMetadata?.Resource ? `${CauseMetadata.Resource}: ` : ''}${Message} (${Severity.toLowerCase()})`,
        gates: true,
        ...(Message.includes(QUOTES_CONFIG_MAP) && { isSensitive: true }),
      }),
    ),
  );
  // It logs a file or module that it could not load, and then passes it.
  const error = nonBlankLines(stderr).find(
    (line) => line.includes('\tERROR\t') && !line.includes('Falling back to embedded checks'),
  );
  const call = /Failed to load module.*\bloc="(.+?)"/.exec(stderr)?.[1];
  if (call !== undefined)
    return { findings, incomplete: `the module at ${call} is not installed. Run there: terraform init -backend=false` };
  if (error) return { findings, incomplete: `trivy did not scan everything: ${error.split('\t').slice(2).join(' ')}` };
  if (Results.length === 0) return { findings, incomplete: 'trivy found no configuration to scan' };
  const counted = sumOf(Results.map(({ MisconfSummary }) => MisconfSummary?.Failures ?? 0));
  return { findings, incomplete: shortfall('trivy', counted, findings.length) };
}

const SWITCHES =
  /^--(debug|include-deprecated-checks|tf-exclude-downloaded-modules|skip-(check-update|version-check))$/;

/** The port number is out of range, so a request through this proxy fails before it opens a socket. */
const NO_SUCH_PROXY = 'http://0.0.0.0:99999';

/** Trivy has no flag against downloading a Terraform module, so it gets a broken proxy. Go prefers the upper-case names. */
const NO_DOWNLOADS = {
  HTTP_PROXY: NO_SUCH_PROXY,
  HTTPS_PROXY: NO_SUCH_PROXY,
  NO_PROXY: '',
  no_proxy: '',
  GIT_ALLOW_PROTOCOL: 'none',
};

export const trivyAdapter: AdapterDefinition = {
  slot: 'security',
  description: 'Insecure configuration (Trivy)',
  detect: { when: (scope) => configurationFiles(scope)[0] },
  program: { bin: 'trivy', mise: ['trivy'] },
  subcommand: ['config'],
  // Without an update it uses the checks in its cache, or else those in the binary.
  reportArgs: ['--format=json', '--exit-code=1', '--skip-check-update', '--quiet=false', '--output='],
  dropFlags: ['--format=', '-f=', '--output=', '-o=', '--exit-code=', '--quiet', '-q'],
  env: { TRIVY_DISABLE_TELEMETRY: 'true', TRIVY_SKIP_VERSION_CHECK: 'true', ...NO_DOWNLOADS },
  run: (context, argv) => context.exec(splitArgs(context.args, SWITCHES).operands.length > 0 ? argv : [...argv, '.']),
  output: { from: 'stdout', format: 'json' },
  parse,
  baseline: true,
};
