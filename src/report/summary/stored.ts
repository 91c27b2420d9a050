import path from 'node:path';

import { validate } from '../../config/validate.ts';
import { readJsonc } from '../../lib/formats/json.ts';
import { isFile, readText, realPath, statOf } from '../../lib/fs/files.ts';
import { isInside } from '../../lib/fs/paths.ts';
import { parsedJson, valueAt } from '../../lib/unknown.ts';
import { UserError } from '../../model/errors.ts';
import { mayHaveBaseline } from '../../model/findings-format.ts';
import type { Outcome } from '../../model/plan.ts';
import type { CheckSummary, Summary } from '../../model/summary.ts';
import { customAdapter } from '../../tools/custom/adapter.ts';
import { findAdapter } from '../../tools/registry.ts';
import { type Verdict, verdictOf } from '../../tools/verdict.ts';
import { artifactStem, MAX_ARTIFACT_BYTES, SUMMARY_FILE } from '../artifacts.ts';
import { Findings, SummarySchema } from './schema.ts';

/** `undefined` when the directory holds no finished run. */
export function readSummary(runDir: string): Summary | undefined {
  const file = path.join(runDir, SUMMARY_FILE);
  const value = readJsonc(file);
  if (Number(valueAt(value, 'schema_version')) > 1) {
    throw new UserError(`${file} was written by a newer checkride. Use that version to read it.`);
  }
  return value === undefined ? undefined : validate(SummarySchema, value, file);
}

/** Resolves an artifact that a summary names. The summary may be untrusted, so a name outside `runDir` is refused. */
export function artifactPath(runDir: string, name: string): string | undefined {
  const file = realPath(path.resolve(runDir, name));
  return isInside(realPath(path.resolve(runDir)), file) && isFile(file) ? file : undefined;
}

/** `undefined` when it is not there, or is too large to parse. */
export function readArtifact(runDir: string, name: string): string | undefined {
  const file = artifactPath(runDir, name);
  return file && (statOf(file)?.size ?? 0) <= MAX_ARTIFACT_BYTES ? readText(file, MAX_ARTIFACT_BYTES) : undefined;
}

/** The artifact that `merge` writes for a split check holds the findings themselves. */
function verdictOfMerged({ ok, reason, output_file: outputFile }: CheckSummary, runDir: string): Verdict | undefined {
  const findings = Findings.safeParse(
    valueAt(parsedJson(readArtifact(runDir, outputFile ?? '') ?? ''), 'findings'),
  ).data;
  return findings && { passed: ok, reason, findings, isRecognized: true };
}

/** Parses a finished check's artifact again. Returns `undefined` when its parser cannot, or the tool crashed. */
export function verdictOfArtifact(check: CheckSummary, runDir: string, root: string): Verdict | undefined {
  if (check.shards !== undefined) return verdictOfMerged(check, runDir);
  const { exit_code: exitCode, output_file: outputFile } = check;
  const adapter = check.findings_format
    ? customAdapter(check.name, check.findings_format)
    : findAdapter(check.pack, check.slot, check.adapter);
  if (!adapter?.parse || exitCode === null || outputFile === null) return undefined;
  if (![0, ...(adapter.findingExitCodes ?? [1])].includes(exitCode)) return undefined;

  const { from, format } = adapter.output;
  const stream = (name: string): string | undefined => readArtifact(runDir, `${artifactStem(check)}.${name}.txt`);
  // A stream that was empty has no file, as long as the other has one.
  const isOtherStream = format === 'text' && !outputFile.endsWith(`.${from}.txt`);
  const main = readArtifact(runDir, outputFile);
  if (main === undefined) return undefined;
  const ranIn = check.root ?? realPath(path.resolve(root));
  const input = {
    text: isOtherStream ? '' : main,
    stderr: from === 'stderr' ? '' : (stream('stderr') ?? ''),
    exitCode,
    args: check.argv?.slice(1) ?? [],
    cwd: path.join(ranIn, check.cwd ?? '.'),
    // The summary counts files, not tests. Only whether any test passed matters.
    reusedTests: check.test_files?.reused,
  };
  const verdict = verdictOf(adapter, input, ranIn);
  return verdict.isRecognized ? verdict : undefined;
}

/** Converts a check of a stored summary back to the `Outcome` that reports and the baseline take. */
export function outcomeOf(check: CheckSummary, details: Pick<Outcome, 'findings' | 'baselined' | 'excerpt'>): Outcome {
  const { name, description, slot, pack, target, adapter, cwd = '.' } = check;
  const baselinable =
    mayHaveBaseline({ slot, findings: check.findings_format }) || findAdapter(pack, slot, adapter)?.baseline;
  return {
    ...details,
    check: {
      name,
      description,
      slot,
      pack,
      target,
      adapter,
      cwd,
      baselinable,
      order: 'any',
      timeout: 0,
      programs: [],
      args: [],
    },
    status: check.skipped ? 'skipped' : check.ok ? 'passed' : 'failed',
    exitCode: check.exit_code,
    durationMs: check.duration_ms,
    reason: check.reason,
    reasonCode: check.reason_code,
    install: check.install,
    blockedBy: check.blocked_by,
    outputFile: check.output_file,
  };
}
