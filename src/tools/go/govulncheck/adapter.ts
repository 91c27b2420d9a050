import path from 'node:path';

import * as z from 'zod/mini';

import type { Finding } from '../../../model/finding.ts';
import type { ProgramSpec } from '../../../model/program.ts';
import { GO, GO_OFFLINE, memberDirectories } from '../../../toolchain/go-modules.ts';
import type { AdapterDefinition, ParseInput, ToolReport } from '../../adapter.ts';
import { nonBlankLines } from '../../shared/parsing.ts';
import { parsePerDirectory, runPerDirectory } from '../../shared/per-directory.ts';
import { missingModules } from '../shared/compiler-errors.ts';
import { ALL_PACKAGES } from '../shared/packages.ts';
import { pinOf } from '../shared/pinned.ts';

const PACKAGE = 'golang.org/x/vuln/cmd/govulncheck';
const PROGRAM: ProgramSpec = { bin: 'govulncheck', mise: [`go:${PACKAGE}`], goTool: PACKAGE };

const Text = z.object({ text: z.string() });
const Place = z.object({
  artifactLocation: z.object({ uri: z.optional(z.string()) }),
  region: z.object({ startLine: z.optional(z.number()) }),
});
const Step = z.object({ location: z.object({ physicalLocation: z.optional(Place) }) });
const Result = z.object({
  ruleId: z.string(),
  level: z.enum(['error', 'warning', 'note']),
  message: Text,
  codeFlows: z.optional(z.array(z.object({ threadFlows: z.array(z.object({ locations: z.array(Step) })) }))),
});
const Run = z.object({
  tool: z.object({
    driver: z.object({ rules: z.nullish(z.array(z.object({ id: z.string(), fullDescription: Text }))) }),
  }),
  results: z.nullish(z.array(Result)),
});

/** A vulnerability is an error when the code reaches it, and a warning or a note when it is only imported or required. */
function findingsOf(directory: string, { tool, results }: z.infer<typeof Run>): Finding[] {
  // It lists a rule only for a vulnerability that it found.
  if ((tool.driver.rules?.length ?? 0) > (results?.length ?? 0)) throw new Error('a rule with no result');
  return (results ?? []).map(({ ruleId, level, message, codeFlows }): Finding => {
    const caller = codeFlows?.[0]?.threadFlows[0]?.locations[0]?.location.physicalLocation;
    const title = tool.driver.rules?.find(({ id }) => id === ruleId)?.fullDescription.text ?? ruleId;
    const from = caller?.artifactLocation.uri
      ? ` One call is at ${path.posix.join(directory, caller.artifactLocation.uri)}:${caller.region.startLine}.`
      : '';
    // The finding points at go.mod, because the fix is a newer version, and the example call changes with other edits.
    return {
      file: path.posix.join(directory, 'go.mod'),
      line: null,
      rule: ruleId,
      message: `${title}. ${message.text}${from}`,
      stableMessage: 'vulnerable',
      gates: level === 'error',
    };
  });
}

function parse({ text, stderr, exitCode }: ParseInput): ToolReport {
  if (exitCode !== 0)
    return {
      findings: [],
      incomplete: missingModules(stderr) ?? `govulncheck did not finish: ${nonBlankLines(stderr)[0]}`,
    };
  const reports = parsePerDirectory(text, z.object({ runs: z.tuple([Run]) }));
  return { findings: reports.flatMap(([directory, { runs }]) => findingsOf(directory, runs[0])) };
}

/** It asks a database, so it has no `reads`: its result is never stored. */
export const govulncheckAdapter: AdapterDefinition = {
  slot: 'security',
  description: 'Known vulnerabilities (govulncheck)',
  detect: { when: pinOf(PROGRAM) },
  program: PROGRAM,
  alsoUses: [GO],
  // Its other JSON format is a stream, which cannot be told from one that was cut short.
  reportArgs: ['-format=sarif'],
  dropFlags: ['-format=', '-json', '-show='],
  env: GO_OFFLINE,
  // It refuses to start outside a module, as at the top of a workspace.
  run: (context, argv) =>
    runPerDirectory(context, memberDirectories(context), (cwd) =>
      context.exec(context.args.some((arg) => arg.endsWith('...')) ? argv : [...argv, ALL_PACKAGES], { cwd }),
    ),
  output: { from: 'stdout', format: 'json' },
  parse,
  baseline: true,
};
