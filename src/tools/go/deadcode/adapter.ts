import * as z from 'zod/mini';

import type { Finding } from '../../../model/finding.ts';
import type { ProgramSpec } from '../../../model/program.ts';
import { GO, GO_OFFLINE, mainModules } from '../../../toolchain/go-modules.ts';
import type { AdapterDefinition, ParseInput, RunContext, ToolReport } from '../../adapter.ts';
import { parseJson } from '../../shared/parsing.ts';
import { runAnalyser } from '../shared/analyse.ts';
import { compilerErrors, missingModules } from '../shared/compiler-errors.ts';
import { ALL_PACKAGES, analyserReads, modulePathOf } from '../shared/packages.ts';
import { pinOf } from '../shared/pinned.ts';

const PACKAGE = 'golang.org/x/tools/cmd/deadcode';
const PROGRAM: ProgramSpec = { bin: 'deadcode', mise: [`go:${PACKAGE}`], goTool: PACKAGE };

const Position = z.object({ File: z.string(), Line: z.number(), Col: z.number() });
const Packages = z.nullable(z.array(z.object({ Funcs: z.array(z.object({ Name: z.string(), Position })) })));

/** Without a filter, older versions of deadcode report only on the first module. */
function reportArgs(context: RunContext): string[] {
  const names = mainModules(context).map((directory) => modulePathOf(directory).replaceAll(/[.+]/g, String.raw`\$&`));
  return ['-json', `-filter=^(${names.join('|')})(/|_test$|$)`];
}

function parse({ text, stderr, exitCode }: ParseInput): ToolReport {
  if (exitCode !== 0)
    return {
      findings: compilerErrors(stderr),
      incomplete: missingModules(stderr) ?? 'deadcode could not load the program',
    };
  const findings = (parseJson(text, Packages) ?? [])
    .flatMap(({ Funcs }) => Funcs)
    .map(({ Name: name, Position: at }): Finding => ({
      file: at.File,
      line: at.Line,
      column: at.Col,
      rule: 'unreachable',
      message: `Nothing calls ${name}`,
      gates: true,
    }));
  return { findings };
}

export const deadcodeAdapter: AdapterDefinition = {
  slot: 'dead',
  description: 'Unreachable functions (deadcode)',
  detect: { when: pinOf(PROGRAM) },
  program: PROGRAM,
  alsoUses: [GO],
  reportArgs,
  args: ['-test', ALL_PACKAGES],
  dropFlags: ['-f=', '-json', '-whylive='],
  env: GO_OFFLINE,
  run: runAnalyser,
  output: { from: 'stdout', format: 'json' },
  parse,
  baseline: true,
  reads: (invocation) => analyserReads(invocation),
};
