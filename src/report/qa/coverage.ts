import path from 'node:path';

import * as z from 'zod/mini';

import { readText, statOf } from '../../lib/fs/files.ts';
import { splitLines } from '../../lib/text.ts';
import { parseJson } from '../../tools/shared/parsing.ts';

export interface FileCoverage {
  /** As the report names it. */
  readonly file: string;
  readonly covered: number;
  readonly total: number;
}

export interface Coverage {
  /** The report; absolute. */
  readonly source: string;
  readonly modified: number;
  readonly files: readonly FileCoverage[];
}

const Lines = z.object({ covered: z.number(), total: z.number() });

function istanbulSummary(text: string): FileCoverage[] {
  const report = parseJson(text, z.record(z.string(), z.object({ lines: Lines })));
  return Object.entries(report).flatMap(([file, { lines }]) => (file === 'total' ? [] : [{ file, ...lines }]));
}

function istanbulFinal(text: string): FileCoverage[] {
  const Statement = z.object({ start: z.object({ line: z.number() }) });
  const File = z.object({ statementMap: z.record(z.string(), Statement), s: z.record(z.string(), z.number()) });
  return Object.entries(parseJson(text, z.record(z.string(), File))).map(([file, { statementMap, s }]) => {
    const linesOf = (ids: string[]): number => new Set(ids.map((id) => statementMap[id]?.start.line)).size;
    return { file, covered: linesOf(Object.keys(s).filter((id) => s[id])), total: linesOf(Object.keys(s)) };
  });
}

function lcov(text: string): FileCoverage[] {
  return text
    .split(/^SF:/m)
    .slice(1)
    .map((record) => {
      const hits = [...record.matchAll(/^DA:\d+,(\d+)/gm)].map(([, count]) => Number(count));
      return { file: splitLines(record)[0] ?? '', covered: hits.filter(Boolean).length, total: hits.length };
    });
}

/** Go counts statements, and lists a block once for each package whose tests could reach it. */
function goProfile(text: string): FileCoverage[] {
  const blocks = [...text.matchAll(/^((.+):\S+) (\d+) (\d+)\r?$/gm)].map(([, id, file = '', size, count]) => ({
    id,
    file,
    size: Number(size),
    count: Number(count),
  }));
  return [...Map.groupBy(blocks, ({ file }) => file)].map(([file, all]) => {
    const sizeOf = (some: typeof all): number =>
      [...new Map(some.map(({ id, size }) => [id, size])).values()].reduce((sum, size) => sum + size, 0);
    return { file, covered: sizeOf(all.filter(({ count }) => count > 0)), total: sizeOf(all) };
  });
}

const FORMATS: Readonly<Record<string, (text: string) => FileCoverage[]>> = {
  'coverage/coverage-summary.json': istanbulSummary,
  'coverage/coverage-final.json': istanbulFinal,
  'coverage/lcov.info': lcov,
  'lcov.info': lcov,
  'coverage.lcov': lcov,
  'coverage.out': goProfile,
  'cover.out': goProfile,
};

/** The newest coverage report in any of the directories. It throws on one that it cannot read. */
export function readCoverage(directories: readonly string[]): Coverage | undefined {
  const reports = directories.flatMap((directory) =>
    Object.entries(FORMATS).flatMap(([name, parse]) => {
      const source = path.join(directory, name);
      const modified = statOf(source)?.mtimeMs;
      return modified === undefined ? [] : [{ source, modified, parse }];
    }),
  );
  const [newest] = reports.toSorted((a, b) => b.modified - a.modified);
  return (
    newest && { source: newest.source, modified: newest.modified, files: newest.parse(readText(newest.source) ?? '') }
  );
}
