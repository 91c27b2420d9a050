import * as z from 'zod/mini';

import type { Finding } from '../../../model/finding.ts';
import type { ProgramSpec } from '../../../model/program.ts';
import { GO, GO_OFFLINE } from '../../../toolchain/go-modules.ts';
import type { AdapterDefinition, ParseInput, ToolReport } from '../../adapter.ts';
import { parseJson, wholeLines } from '../../shared/parsing.ts';
import { runAnalyser } from '../shared/analyse.ts';
import { compilerErrors, missingModules } from '../shared/compiler-errors.ts';
import { affectedPackages, ALL_PACKAGES, analyserReads } from '../shared/packages.ts';
import { pinOf } from '../shared/pinned.ts';

const PROGRAM: ProgramSpec = {
  bin: 'staticcheck',
  mise: ['staticcheck'],
  goTool: 'honnef.co/go/tools/cmd/staticcheck',
};

const Problem = z.object({
  code: z.string(),
  severity: z.string(),
  location: z.object({ file: z.string(), line: z.number(), column: z.number() }),
  message: z.string(),
});

function parse({ text }: ParseInput): ToolReport {
  const problems = wholeLines(text).map((line) => parseJson(line, Problem));
  // It reports its own failure as a finding.
  const failures = problems.filter(({ code }) => code === 'compile' || code === 'config');
  const relayed = compilerErrors(failures.map(({ message }) => message).join('\n'));
  const findings = problems
    .filter(({ location }) => location.file !== '' || relayed.length === 0)
    .map(({ code, severity, location: { file, line, column }, message }): Finding => ({
      file: file || null,
      line: line || null,
      column: column || undefined,
      rule: code,
      message,
      gates: !['warning', 'ignored'].includes(severity),
    }));
  const incomplete =
    failures.length > 0 ? (missingModules(text) ?? 'staticcheck could not load every package') : undefined;
  return { findings: [...findings, ...relayed], incomplete };
}

export const staticcheckAdapter: AdapterDefinition = {
  slot: 'lint',
  description: 'Lint rules (staticcheck)',
  detect: { when: pinOf(PROGRAM) },
  program: PROGRAM,
  alsoUses: [GO],
  reportArgs: ['-f', 'json'],
  args: [ALL_PACKAGES],
  dropFlags: ['-f='],
  env: GO_OFFLINE,
  run: runAnalyser,
  output: { from: 'stdout', format: 'jsonl' },
  parse,
  baseline: true,
  reads: (invocation) => analyserReads(invocation, { env: ['STATICCHECK_*'], outside: ['staticcheck.conf'] }),
  affected: affectedPackages,
};
