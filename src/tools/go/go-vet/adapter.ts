import * as z from 'zod/mini';

import type { Finding } from '../../../model/finding.ts';
import { GO, GO_OFFLINE } from '../../../toolchain/go-modules.ts';
import type { AdapterDefinition, ParseInput, ToolReport } from '../../adapter.ts';
import { parseJson } from '../../shared/parsing.ts';
import { runAnalyser } from '../shared/analyse.ts';
import { compilerErrors, missingModules } from '../shared/compiler-errors.ts';
import { affectedPackages, ALL_PACKAGES, analyserReads } from '../shared/packages.ts';

/** The diagnostics by package, and then by analyser. */
const Report = z.record(z.string(), z.record(z.string(), z.array(z.object({ posn: z.string(), message: z.string() }))));

const POSITION = /:(\d+):(\d+)$/;

function findingsIn(report: string): Finding[] {
  const byAnalyser = Object.values(parseJson(report, Report)).flatMap((each) => Object.entries(each));
  return byAnalyser.flatMap(([rule, diagnostics]) =>
    diagnostics.map(({ posn, message }): Finding => {
      const [, line, column] = POSITION.exec(posn) ?? [];
      return {
        file: line ? posn.replace(POSITION, '') : null,
        line: Number(line) || null,
        column: Number(column) || undefined,
        rule,
        message,
        // Some messages point at another line, which moves.
        stableMessage: message.replaceAll(/\S+\.go:\d+(:\d+)?/g, ''),
        gates: true,
      };
    }),
  );
}

function parse({ text, stderr, exitCode }: ParseInput): ToolReport {
  if (exitCode !== 0) {
    const findings = compilerErrors(stderr.replaceAll(/^vet: /gm, ''));
    return { findings, incomplete: missingModules(stderr) ?? 'go vet could not load every package' };
  }
  if (stderr.includes('matched no packages') && !/^\{/m.test(text + stderr))
    return { findings: [], incomplete: 'go vet found no package to check' };
  // Before Go 1.26 the reports are on stderr, each under the name of its package.
  const reports = (text || (stderr.match(/^[{}\t].*\n/gm) ?? []).join('')).split(/^(?=\{)/m);
  return { findings: reports.flatMap(findingsIn) };
}

/** It is never detected, because golangci-lint does its job too. Only a project that calls it gets it. */
export const goVetAdapter: AdapterDefinition = {
  slot: 'lint',
  description: 'Suspicious code (go vet)',
  secondary: true,
  program: GO,
  subcommand: ['vet'],
  // Only its JSON names the analyser, and tells a finding from a compile error.
  reportArgs: ['-json'],
  args: [ALL_PACKAGES],
  dropFlags: ['-json', '-fix', '-diff', '-c=', '-v', '-x', '-n'],
  env: GO_OFFLINE,
  run: runAnalyser,
  output: { from: 'stdout', format: 'text' },
  parse,
  baseline: true,
  reads: (invocation) => analyserReads(invocation),
  affected: affectedPackages,
};
