import * as z from 'zod/mini';

import { plural } from '../../../lib/text.ts';
import { valueAt } from '../../../lib/unknown.ts';
import type { Finding } from '../../../model/finding.ts';
import type { AdapterDefinition, Measurement, ParseInput, ToolReport } from '../../adapter.ts';
import { roundedScore } from '../../shared/measures.ts';
import { parseJson, shortfall } from '../../shared/parsing.ts';
import { FALLOW_COMMON } from './adapter.ts';

const Dupes = z.object({
  clone_groups: z.array(
    z.object({
      line_count: z.number(),
      token_count: z.number(),
      instances: z.array(z.object({ file: z.string(), start_line: z.number() })).check(z.minLength(1)),
    }),
  ),
  stats: z.object({ total_files: z.number(), clone_groups: z.number(), clone_instances: z.optional(z.number()) }),
  gate_outcomes: z.optional(z.record(z.string(), z.object({ status: z.string() }))),
});

/** Every copy is a finding, so that one more copy of grandfathered code is new. */
function parseDupes({ text }: ParseInput): ToolReport {
  const { clone_groups: groups, stats, gate_outcomes: outcomes } = parseJson(text, Dupes);
  if (groups.length < stats.clone_groups)
    throw new Error(`it counts ${stats.clone_groups} clones and lists ${groups.length}`);
  // fallow exits 0 even when it finds clones. They pass here only if they are within a `threshold` in its config.
  const gates = outcomes?.['duplication-threshold']?.status !== 'pass';
  const findings = groups.flatMap(({ instances, line_count: length, token_count: tokens }) =>
    instances.map(({ file, start_line: line }, index): Finding => {
      const other = instances[index === 0 ? 1 : 0];
      const message = `${length} lines are also at ${other?.file}:${other?.start_line} (${tokens} tokens)`;
      // Its size is in tokens, which a comment or a formatter does not change.
      const identity = { stableMessage: 'duplicated code', sizes: [tokens] };
      return { file, line, rule: 'duplicate-code', message, ...identity, gates, weight: length };
    }),
  );
  if (stats.total_files === 0) return { findings, incomplete: 'fallow found no source file to check' };
  return { findings, incomplete: shortfall('fallow', stats.clone_instances ?? 0, findings.length) };
}

const Complexity = z.object({
  path: z.string(),
  name: z.string(),
  line: z.number(),
  exceeded: z.string(),
  cyclomatic: z.number(),
  cognitive: z.number(),
  line_count: z.number(),
  crap: z.optional(z.number()),
  effective_severity: z.optional(z.string()),
});

const Health = z.object({
  findings: z.array(Complexity),
  summary: z.object({ files_analyzed: z.number(), functions_above_threshold: z.number() }),
});

function complexityFinding(issue: z.infer<typeof Complexity>): Finding {
  const { path: file, name, line, cyclomatic, cognitive, crap } = issue;
  const gates = !['warn', 'off'].includes(issue.effective_severity ?? '');
  if (issue.exceeded === 'file_lines') {
    return {
      file,
      line: null,
      rule: 'file-length',
      message: `too long: ${issue.line_count} lines`,
      stableMessage: 'too long',
      sizes: [issue.line_count],
      gates,
    };
  }
  const stableMessage = `${name} is too complex`;
  const scores = `cyclomatic ${cyclomatic}, cognitive ${cognitive}${crap === undefined ? '' : `, CRAP ${crap}`}`;
  return {
    file,
    line,
    rule: 'complexity',
    message: `${stableMessage}: ${scores}`,
    stableMessage,
    // CRAP is left out, since it changes with the tests.
    sizes: [cyclomatic, cognitive],
    gates,
    weight: cognitive,
  };
}

function parseHealth({ text }: ParseInput): ToolReport {
  const { findings, summary } = parseJson(text, Health);
  if (findings.length < summary.functions_above_threshold) {
    throw new Error(`it counts ${summary.functions_above_threshold} functions and lists ${findings.length}`);
  }
  return {
    findings: findings.map(complexityFinding),
    incomplete: summary.files_analyzed === 0 ? 'fallow found no source file to check' : undefined,
  };
}

function measureDupes(text: string): Measurement {
  const score = roundedScore(valueAt(JSON.parse(text), 'stats', 'duplication_percentage'));
  const groups = plural(parseJson(text, Dupes).stats.clone_groups, 'group of copies', 'groups of copies');
  return { score, summary: score === undefined ? groups : `${score}% duplicated (${groups})` };
}

function measureHealth(text: string, findings: readonly Finding[]): Measurement {
  const score = roundedScore(valueAt(JSON.parse(text), 'health_score', 'score'));
  const count = `${plural(findings.length, 'place')} over the limits`;
  return { score, summary: score === undefined ? count : `score ${score} of 100 (${count})` };
}

export const fallowDupesAdapter: AdapterDefinition = {
  ...FALLOW_COMMON,
  slot: 'dupes',
  description: 'Duplicated code (fallow)',
  subcommand: ['dupes'],
  parse: parseDupes,
  measure: measureDupes,
};

export const fallowHealthAdapter: AdapterDefinition = {
  ...FALLOW_COMMON,
  slot: 'health',
  description: 'Complexity (fallow)',
  subcommand: ['health'],
  // Asking for these sections by name leaves out those that read git history, which no verdict depends on.
  reportArgs: [...FALLOW_COMMON.reportArgs, '--complexity', '--file-scores', '--score'],
  dropFlags: [
    ...FALLOW_COMMON.dropFlags,
    '--complexity',
    '--file-scores',
    '--score',
    '--report-only',
    '--save-snapshot',
  ],
  parse: parseHealth,
  measure: measureHealth,
};
