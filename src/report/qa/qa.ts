import path from 'node:path';

import { compareText, oneLine, plural } from '../../lib/text.ts';
import { isRecord, valueAt } from '../../lib/unknown.ts';
import { messageOf } from '../../model/errors.ts';
import { type Finding, locationOf } from '../../model/finding.ts';
import type { SlotName } from '../../model/slots.ts';
import type { CheckSummary } from '../../model/summary.ts';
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
  /** The worst first. */
  readonly spots: readonly WeakSpot[];
}

type Reading = Pick<QaSection, 'summary' | 'score' | 'spots'>;

const MAX_SPOTS = 10;

const sum = (numbers: readonly number[]): number => numbers.reduce((total, each) => total + each, 0);
const rounded = (value: unknown): number | undefined =>
  typeof value === 'number' ? Math.floor(value * 10) / 10 : undefined;
const numberIn = (finding: Finding, pattern: RegExp): number => Number(pattern.exec(finding.message)?.[1] ?? 0);
const spotOf = ({ file, line, message }: Finding): WeakSpot => ({ file, line, message });

function coverageOf(check: CheckSummary, { paths, summary }: LastRun): Reading | string {
  const cwd = path.join(paths.root, check.cwd ?? '.');
  const report = readCoverage([path.join(paths.outDir, check.target ?? '.'), cwd]);
  const total = sum(report?.files.map((file) => file.total) ?? []);
  if (!report || total === 0) return 'no coverage report. Have the tests write a json-summary, lcov or Go report.';
  const covered = sum(report.files.map((file) => file.covered));
  const missed = (file: FileCoverage): number => file.total - file.covered;
  const score = rounded((covered / total) * 100);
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
      file: path.isAbsolute(each.file) ? path.relative(paths.root, each.file) : each.file,
      line: null,
      message: `${missed(each)} of ${each.total} not covered`,
    })),
  };
}

function mutationOf(report: unknown, findings: readonly Finding[]): Reading {
  const files = valueAt(report, 'files');
  const statuses = Object.values(isRecord(files) ? files : {}).flatMap((file) =>
    [valueAt(file, 'mutants')].flat().map((mutant) => valueAt(mutant, 'status')),
  );
  const caught = Number(
    valueAt(report, 'caught') ?? statuses.filter((status) => status === 'Killed' || status === 'Timeout').length,
  );
  const score = rounded((caught / (caught + findings.length)) * 100);
  // One that survived in covered code shows a test that asserts too little, which says more than one no test reaches.
  const isUnreached = ({ message }: Finding): number => Number(message.startsWith('no test reaches'));
  const perFile = Map.groupBy(findings, ({ file }) => file);
  const crowd = ({ file }: Finding): number => perFile.get(file)?.length ?? 0;
  const worst = findings.toSorted((a, b) => isUnreached(a) - isUnreached(b) || crowd(b) - crowd(a));
  return { score, summary: `${score}% of mutants caught (${findings.length} missed)`, spots: worst.map(spotOf) };
}

function dupesOf(report: unknown, findings: readonly Finding[]): Reading {
  const score = rounded(valueAt(report, 'stats', 'duplication_percentage'));
  const groups = plural(Number(valueAt(report, 'stats', 'clone_groups')), 'group of copies', 'groups of copies');
  const worst = findings.toSorted((a, b) => numberIn(b, /^(\d+) lines/) - numberIn(a, /^(\d+) lines/));
  return {
    score,
    summary: score === undefined ? groups : `${score}% duplicated (${groups})`,
    spots: worst.map(spotOf),
  };
}

function healthOf(report: unknown, findings: readonly Finding[]): Reading {
  const score = rounded(valueAt(report, 'health_score', 'score'));
  const count = `${plural(findings.length, 'place')} over the limits`;
  const worst = findings.toSorted((a, b) => numberIn(b, /cognitive (\d+)/) - numberIn(a, /cognitive (\d+)/));
  return { score, summary: score === undefined ? count : `score ${score} of 100 (${count})`, spots: worst.map(spotOf) };
}

const fromArtifact =
  (read: (report: unknown, findings: readonly Finding[]) => Reading) =>
  (check: CheckSummary, { paths }: LastRun): Reading | string => {
    const judgement = verdictOfArtifact(check, paths.outDir, paths.root);
    if (!judgement || check.reason !== undefined)
      return `it gave no report: ${check.reason ?? 'its tool has no parser'}`;
    return read(JSON.parse(readArtifact(paths.outDir, check.output_file ?? '') ?? ''), judgement.findings);
  };

/** Each gives the reading, or why there is none. */
const MEASURES: readonly (readonly [Measure, SlotName, (check: CheckSummary, run: LastRun) => Reading | string])[] = [
  ['coverage', 'test', coverageOf],
  ['mutation', 'mutation', fromArtifact(mutationOf)],
  ['dupes', 'dupes', fromArtifact(dupesOf)],
  ['health', 'health', fromArtifact(healthOf)],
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
