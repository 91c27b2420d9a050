import * as z from 'zod/mini';

import type { Finding } from '../../../model/finding.ts';
import type { ProgramSpec } from '../../../model/program.ts';
import { pinnedByMise } from '../../../toolchain/mise-config.ts';
import type { AdapterDefinition, ParseInput, RunContext, ToolReport } from '../../adapter.ts';
import { sizesIn } from '../../shared/measures.ts';
import { nonBlankLines, parseJson, shortfall, sumOf } from '../../shared/parsing.ts';
import { leavingNoLockfile } from '../shared/build.ts';
import { CARGO, CARGO_ENV, lockedFlag } from '../shared/cargo.ts';

const PROGRAM: ProgramSpec = { bin: 'cargo-deny', mise: ['cargo-deny', 'cargo:cargo-deny'] };
export const CONFIGS = ['deny.toml', '.deny.toml', '.cargo/deny.toml'];

/** These flags must come before the `check` subcommand, and all other flags after it. */
const GLOBAL_FLAG =
  /^--(workspace|all-features|no-default-features|locked|frozen|offline|(features|exclude|target|manifest-path)=.*)$/;

function run(context: RunContext): Promise<number> {
  const { before = [], after = [] } = Object.groupBy(context.args, (arg) =>
    GLOBAL_FLAG.test(arg) ? 'before' : 'after',
  );
  const args = ['--format=json', ...lockedFlag(context), ...before, 'check', '--show-stats', ...after];
  return leavingNoLockfile(context, () => context.exec(args));
}

const Tally = z.optional(z.object({ errors: z.number() }));

const Line = z.object({
  type: z.string(),
  fields: z.object({
    advisories: Tally,
    bans: Tally,
    licenses: Tally,
    sources: Tally,
    level: z.optional(z.string()),
    severity: z.optional(z.string()),
    code: z.optional(z.string()),
    message: z.optional(z.string()),
    advisory: z.optional(z.object({ id: z.string() })),
    labels: z.optional(z.array(z.object({ message: z.string(), span: z.string() }))),
    graphs: z.optional(z.array(z.object({ Krate: z.optional(z.object({ name: z.string() })) }))),
  }),
});

function parse({ text }: ParseInput): ToolReport {
  // Cargo's own messages share the stream.
  const lines = nonBlankLines(text)
    .filter((line) => line.startsWith('{'))
    .map((line) => parseJson(line, Line));
  const findings = lines
    .filter(({ type }) => type === 'diagnostic')
    .map(({ fields: { severity, code = 'config', message = '', advisory, labels = [], graphs } }): Finding => {
      const crate = graphs?.[0]?.Krate?.name;
      const rejected = labels.filter((label) => label.message.startsWith('rejected')).map(({ span }) => span);
      return {
        file: 'Cargo.toml',
        line: null,
        rule: advisory?.id ?? code,
        message: crate ? `${crate}: ${message}` : message,
        stableMessage: crate,
        detail: code === 'rejected' ? rejected.join(' ') : undefined,
        sizes: sizesIn(message, /^found (\d+) /),
        gates: !['warning', 'note', 'help'].includes(severity ?? ''),
      };
    });
  const failure = lines.find(({ fields }) => fields.level === 'ERROR')?.fields.message;
  const summary = lines.find(({ type }) => type === 'summary')?.fields;
  if (failure !== undefined || summary === undefined)
    return { findings, incomplete: `cargo-deny did not finish: ${failure ?? 'it printed no summary'}` };
  const { advisories, bans, licenses, sources } = summary;
  const counted = sumOf([advisories, bans, licenses, sources].map((tally) => tally?.errors ?? 0));
  return { findings, incomplete: shortfall('cargo-deny', counted, findings.filter(({ gates }) => gates).length) };
}

/** It fetches the advisory database, so it has no `reads`: its result is never stored. */
export const cargoDenyAdapter: AdapterDefinition = {
  slot: 'security',
  description: 'Known vulnerabilities (cargo-deny)',
  detect: { when: (scope) => pinnedByMise(PROGRAM, scope) },
  program: PROGRAM,
  alsoUses: [CARGO],
  // Without a config it rejects every license.
  args: ({ files }) => ['--workspace', ...(CONFIGS.some((name) => files.includes(name)) ? [] : ['advisories'])],
  dropFlags: [
    'deny',
    'check',
    '--format=',
    '-f=',
    '--show-stats',
    '-s',
    '--hide-inclusion-graph',
    '--audit-compatible-output',
  ],
  env: CARGO_ENV,
  run,
  output: { from: 'stderr', format: 'jsonl' },
  // The exit code has one bit for each of its four checks.
  findingExitCodes: Array.from({ length: 15 }, (_, index) => index + 1),
  parse,
  baseline: true,
  exclusive: 'cargo',
};
