import * as z from 'zod/mini';

import { plural } from '../../../lib/text.ts';
import type { Finding } from '../../../model/finding.ts';

const SHOWN_FILES = 5;

const Span = z.object({ start: z.object({ line: z.number() }) });
const Spans = z.record(z.string(), z.object({ loc: Span }));
const Hits = z.record(z.string(), z.number());

/** Istanbul's record of one file. */
export const CoverageRecord = z.object({
  statementMap: z.record(z.string(), Span),
  fnMap: Spans,
  branchMap: Spans,
  s: Hits,
  f: Hits,
  b: z.record(z.string(), z.array(z.number())),
});

const missed = (hits: Record<string, number | number[]>): string[] =>
  Object.keys(hits).filter((id) => [hits[id]].flat().includes(0));

function uncoveredLines({ statementMap, fnMap, branchMap, s, f, b }: z.infer<typeof CoverageRecord>): number[] {
  const spans = [
    ...missed(s).map((id) => statementMap[id]),
    ...missed(f).map((id) => fnMap[id]?.loc),
    ...missed(b).map((id) => branchMap[id]?.loc),
  ];
  return [...new Set(spans.flatMap((span) => span?.start.line ?? []))].toSorted((left, right) => left - right);
}

/** A missed threshold names no file, so these are the files where a test would gain the most. */
export function leastCovered(coverageMap: unknown): Finding[] {
  return Object.entries(z.record(z.string(), CoverageRecord).safeParse(coverageMap).data ?? {})
    .map(([file, coverage]) => ({ file, lines: uncoveredLines(coverage) }))
    .filter(({ lines }) => lines.length > 0)
    .toSorted((left, right) => right.lines.length - left.lines.length)
    .slice(0, SHOWN_FILES)
    .map(({ file, lines }) => ({
      file,
      line: lines[0] ?? null,
      rule: 'uncovered',
      message: `${plural(lines.length, 'line')} with code that no test runs; this is the first`,
      gates: true,
    }));
}
