import fs from 'node:fs';
import path from 'node:path';

import * as z from 'zod/mini';

import { isFile } from '../../../lib/fs/files.ts';
import type { Finding } from '../../../model/finding.ts';
import type { ProgramSpec } from '../../../model/program.ts';
import { pinnedByMise } from '../../../toolchain/mise-config.ts';
import type { AdapterDefinition, ParseInput, RunContext, ToolReport } from '../../adapter.ts';
import { mutationScore } from '../../shared/measures.ts';
import { parseJson } from '../../shared/parsing.ts';
import { CARGO, CARGO_ENV } from '../shared/cargo.ts';

const PROGRAM: ProgramSpec = { bin: 'cargo-mutants', mise: ['cargo:cargo-mutants'] };

async function run(context: RunContext, argv: readonly string[]): Promise<number> {
  const exitCode = await context.exec(argv);
  const outcomes = path.join(context.scratchDir, 'mutants.out/outcomes.json');
  if (isFile(outcomes)) fs.copyFileSync(outcomes, context.reportFile);
  return exitCode;
}

const Mutant = z.object({
  name: z.optional(z.string()),
  file: z.string(),
  replacement: z.string(),
  genre: z.string(),
  span: z.object({ start: z.object({ line: z.number(), column: z.number() }) }),
});

const Report = z.object({
  outcomes: z.array(
    z.object({ scenario: z.union([z.literal('Baseline'), z.object({ Mutant })]), summary: z.string() }),
  ),
  caught: z.number(),
  missed: z.number(),
  timeout: z.number(),
});

const VERDICTS: Readonly<Record<string, string>> = {
  MissedMutant: 'no test fails on',
  Timeout: 'the tests time out on',
};

function parse({ text }: ParseInput): ToolReport {
  const { outcomes, caught, missed, timeout } = parseJson(text, Report);
  if (outcomes.some(({ scenario, summary }) => scenario === 'Baseline' && summary !== 'Success')) {
    return { findings: [], incomplete: 'the build or the tests fail before any mutation' };
  }
  const findings = outcomes.flatMap(({ scenario, summary }): Finding[] => {
    if (scenario === 'Baseline' || VERDICTS[summary] === undefined) return [];
    const { name, file, replacement, genre, span } = scenario.Mutant;
    const change = name?.replace(/^.*?:\d+:\d+: /, '') ?? `replace with ${replacement}`;
    return [{ file, ...span.start, rule: genre, message: `${VERDICTS[summary]}: ${change}`, gates: true }];
  });
  if (findings.length < missed + timeout)
    throw new Error(`it counts ${missed + timeout} mutants and lists ${findings.length}`);
  return { findings, incomplete: caught + findings.length === 0 ? 'cargo-mutants tested no mutant' : undefined };
}

export const cargoMutantsAdapter: AdapterDefinition = {
  slot: 'mutation',
  description: 'Mutation testing (cargo-mutants)',
  detect: { when: (scope) => pinnedByMise(PROGRAM, scope) },
  program: PROGRAM,
  alsoUses: [CARGO],
  subcommand: ['mutants'],
  reportArgs: ({ scratchDir }) => [`--output=${scratchDir}`],
  args: ['--workspace'],
  dropFlags: ['--output=', '-o=', '--in-place', '--list', '--list-files', '--check', '--iterate'],
  env: CARGO_ENV,
  run,
  output: { from: 'file', format: 'json' },
  findingExitCodes: [2, 3],
  parse,
  measure: (text, findings) => mutationScore(parseJson(text, Report).caught, findings.length),
  baseline: true,
};
