import path from 'node:path';

import { compareText, oneLine } from '../../lib/text.ts';
import { messageOf } from '../../model/errors.ts';
import { type Finding, locationOf } from '../../model/finding.ts';
import type { SlotName } from '../../model/slots.ts';
import type { CheckSummary } from '../../model/summary.ts';
import { findAdapter } from '../../tools/registry.ts';
import { extrasDirectoryOf } from '../artifacts.ts';
import { roundedScore } from '../../tools/shared/measures.ts';
import type { LastRun } from '../last-run.ts';
import { readArtifact, verdictOfArtifact } from '../summary/stored.ts';
import { type FileCoverage, readCoverage } from './coverage.ts';

export type Measure = 'coverage' | 'mutation' | 'dupes' | 'health';

export interface WeakSpot {
  readonly file: string | null;
  readonly line: number | null;
  readonly message: string;
}

/** What one check says of one measure. */
export interface QaSection {
  readonly measure: Measure;
  /** `null` when no check of the last run gives this measure. */
  readonly check: string | null;
  /** A measure that is `missing` is unknown, not good. */
  readonly status: 'measured' | 'missing';
  /** The result in one line, or how to get it. */
  readonly summary: string;
  /** A percentage: lines covered, mutants caught, lines duplicated, or the health score. */
  readonly score?: number;
  /** The weak spots, the worst first. */
  readonly spots: readonly WeakSpot[];
}

type Reading = Pick<QaSection, 'summary' | 'score' | 'spots'>;

const MAX_SPOTS = 10;

const sum = (numbers: readonly number[]): number => numbers.reduce((total, each) => total + each, 0);
const spotOf = ({ file, line, message }: Finding): WeakSpot => ({ file, line, message });

function coverageOf(check: CheckSummary, { paths, summary }: LastRun): Reading | string {
  const cwd = path.join(paths.root, check.cwd ?? '.');
  const report = readCoverage([path.join(paths.outDir, extrasDirectoryOf(check)), cwd]);
  const total = sum(report?.files.map((file) => file.total) ?? []);
  if (!report || total === 0) return 'no coverage report. Have the tests write a json-summary, lcov or Go report.';
  const covered = sum(report.files.map((file) => file.covered));
  const missed = (file: FileCoverage): number => file.total - file.covered;
  const score = roundedScore((covered / total) * 100);
  const began = Date.parse(summary.timestamp) - summary.total_duration_ms - 1000;
  const age =
    report.modified < began && !check.cached
      ? `; from an earlier run, at ${new Date(report.modified).toISOString()}`
      : '';
  const worst = report.files.filter(missed).toSorted((a, b) => missed(b) - missed(a) || compareText(a.file, b.file));
  return {
    score,
    summary: `${score}% covered (${covered} of ${total}${age})`,
    spots: worst.map((each) => ({
      file: path.isAbsolute(each.file) ? path.relative(check.root ?? paths.root, each.file) : each.file,
      line: null,
      message: `${missed(each)} of ${each.total} not covered`,
    })),
  };
}

/** Sorts findings by weight. Among surviving mutants of equal weight, the files with the most come first. */
function worstFirst(findings: readonly Finding[], slot: SlotName | undefined): Finding[] {
  const perFile = Map.groupBy(slot === 'mutation' ? findings : [], ({ file }) => file);
  const countIn = ({ file }: Finding): number => perFile.get(file)?.length ?? 0;
  return findings.toSorted((a, b) => (b.weight ?? 0) - (a.weight ?? 0) || countIn(b) - countIn(a));
}

function fromArtifact(check: CheckSummary, { paths }: LastRun): Reading | string {
  const adapter = findAdapter(check.pack, check.slot, check.adapter);
  const verdict = verdictOfArtifact(check, paths.outDir, paths.root);
  if (!adapter?.measure || !verdict || check.reason !== undefined) {
    return `it gave no report: ${check.reason ?? 'its tool has no parser'}`;
  }
  const measurement = adapter.measure(readArtifact(paths.outDir, check.output_file ?? '') ?? '', verdict.findings);
  return { ...measurement, spots: worstFirst(verdict.findings, check.slot).map(spotOf) };
}

/** Each measure, with its slot and a function that returns its reading, or the reason why there is none. */
const MEASURES: readonly (readonly [Measure, SlotName, (check: CheckSummary, run: LastRun) => Reading | string])[] = [
  ['coverage', 'test', coverageOf],
  ['mutation', 'mutation', fromArtifact],
  ['dupes', 'dupes', fromArtifact],
  ['health', 'health', fromArtifact],
];

export function assess(run: LastRun): QaSection[] {
  const ranIn = (slot: SlotName): CheckSummary[] =>
    run.summary.checks.filter((check) => check.slot === slot && !check.skipped);
  // A run replaces the last one's artifacts, so the advice keeps the measures that are here already.
  const present = MEASURES.flatMap(([, slot]) => (slot !== 'test' && ranIn(slot).length > 0 ? [slot] : []));
  return MEASURES.flatMap(([measure, slot, read]): QaSection[] => {
    const missing = (check: string | null, summary: string): QaSection => ({
      measure,
      check,
      status: 'missing',
      summary,
      spots: [],
    });
    const include = [...present, ...(slot === 'test' ? [] : [slot])];
    const advice = `not in the last run. Run: checkride${include.length > 0 ? ` --include ${include.join(',')}` : ''}`;
    if (ranIn(slot).length === 0) return [missing(null, advice)];
    return ranIn(slot).map((check) => {
      try {
        const reading = read(check, run);
        if (typeof reading === 'string') return missing(check.name, reading);
        return { measure, check: check.name, status: 'measured', ...reading, spots: reading.spots.slice(0, MAX_SPOTS) };
      } catch (error) {
        return missing(check.name, `its report cannot be read (${messageOf(error)}). Run the check again.`);
      }
    });
  });
}

export function describeSections(sections: readonly QaSection[]): string[] {
  return sections.flatMap(({ measure, check, summary, spots }) => [
    oneLine(`${measure}${check?.includes(':') ? ` (${check})` : ''}: ${summary}`),
    ...spots.map((spot) => `  ${oneLine(`${locationOf({ ...spot, rule: measure, gates: false })} ${spot.message}`)}`),
  ]);
}
