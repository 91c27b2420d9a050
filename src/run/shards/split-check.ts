import path from 'node:path';

import { messageOf, UserError } from '../../model/errors.ts';
import type { Finding } from '../../model/finding.ts';
import { shardName } from '../../model/shard.ts';
import type { CheckSummary } from '../../model/summary.ts';
import { artifactStem, extrasDirectoryOf } from '../../report/artifacts.ts';
import { sarifResultsOf } from '../../report/sarif/results.ts';
import { outcomeOf } from '../../report/summary/stored.ts';
import type { JoinedShares } from '../../tools/adapter.ts';
import { findAdapter } from '../../tools/registry.ts';
import { compareFindings } from '../../tools/verdict.ts';
import { copiesOf, type MergedCheck, type ShardCheck } from './shard-check.ts';

const plansDiffer = ({ name }: CheckSummary): UserError =>
  new UserError(`Not every shard ran its share of ${name}. Give every shard the same files and config.`);

async function joinShares(check: CheckSummary, parts: readonly ShardCheck[]): Promise<JoinedShares> {
  const splitting = findAdapter(check.pack, check.slot, check.adapter)?.splitting;
  if (!splitting) throw plansDiffer(check);
  return splitting.join(parts.map(({ details }) => details.share)).catch((error: unknown) => {
    if (error instanceof UserError) throw error;
    throw new UserError(`The shards' results for ${check.name} cannot be read. Run them again. ${messageOf(error)}`);
  });
}

function testFilesOf(parts: readonly ShardCheck[]): CheckSummary['test_files'] {
  const counts = parts.flatMap(({ check }) => check.test_files ?? []);
  const sumOf = (key: 'ran' | 'reused'): number => counts.reduce((sum, each) => sum + each[key], 0);
  return counts.length === parts.length ? { ran: sumOf('ran'), reused: sumOf('reused') } : undefined;
}

/** A failure that findings do not account for comes first, since the merged check keeps only one reason. */
function leadingFailure(parts: readonly ShardCheck[]): ShardCheck | undefined {
  const failed = parts.filter(({ check }) => !check.ok);
  return failed.find(({ check }) => check.reason !== undefined) ?? failed[0];
}

function summaryOf(parts: readonly ShardCheck[], lead: ShardCheck, joined: JoinedShares | undefined): CheckSummary {
  const { check, shard } = lead;
  const hasFindings = Boolean(joined?.findings.length);
  const ownReason = check.reason && `in shard ${shardName(shard)}: ${check.reason}`;
  const reason = check.ok && !hasFindings ? joined?.incomplete : ownReason;
  const flaky = [...new Set(parts.flatMap((part) => part.check.flaky ?? []))];
  const summary: CheckSummary = {
    ...check,
    ok: check.ok && !hasFindings && reason === undefined,
    exit_code: check.ok && hasFindings ? 1 : check.exit_code,
    duration_ms: Math.max(...parts.map((part) => part.check.duration_ms)),
    output_file: `${artifactStem(check)}.merged.json`,
    reason,
    cached: parts.every((part) => part.check.cached) || undefined,
    test_files: testFilesOf(parts),
    flaky: flaky.length > 0 ? flaky : undefined,
    argv: undefined,
    shards: parts.length,
  };
  // The round trip drops `undefined` fields.
  return JSON.parse(JSON.stringify(summary));
}

/**
 * Joins a check of which each shard ran a share. No shard's output is the whole run's, so each keeps the shard in its
 * name, and the main artifact is one of our own. Returns the part that stands for all if `--bail` left a share out.
 */
export async function joinSplitCheck(
  parts: readonly [ShardCheck, ...ShardCheck[]],
  root: string,
): Promise<MergedCheck | ShardCheck> {
  const failure = leadingFailure(parts);
  const lead = failure ?? parts[0];
  const lacking = parts.filter(({ details }) => details.share === undefined);
  if (!failure && lacking[0]) {
    if (lacking.every(({ check }) => check.reason_code === 'bail')) return lacking[0];
    throw plansDiffer(lead.check);
  }
  const joined = lacking.length === 0 ? await joinShares(lead.check, parts) : undefined;
  const check = summaryOf(parts, lead, joined);
  const own: Finding[] = [...(joined?.findings ?? [])];
  const findings = [...parts.flatMap(({ details }) => details.findings), ...own].toSorted(compareFindings);
  const stem = artifactStem(check);
  const copies = parts.flatMap((part) =>
    copiesOf(part, part.details.artifacts, (name) => `${stem}.shard-${part.shard.index}${name.slice(stem.length)}`),
  );
  const main = { tests: joined?.tests, findings, shard_outputs: copies.map(({ name }) => name) };
  const extras = Object.entries(joined?.extras ?? {}).map(([name, contents]) => ({
    name: path.posix.join(extrasDirectoryOf(check), name),
    contents,
  }));
  return {
    check,
    outcome: outcomeOf(check, { findings, excerpt: lead.details.excerpt }),
    sarif: [
      ...sarifResultsOf(outcomeOf(check, { findings: own }), root),
      ...parts.flatMap(({ details }) => details.sarif),
    ],
    files: [{ name: `${stem}.merged.json`, contents: `${JSON.stringify(main, null, 2)}\n` }, ...copies, ...extras],
  };
}
