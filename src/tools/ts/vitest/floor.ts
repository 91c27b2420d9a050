import * as z from 'zod/mini';

import type { Finding } from '../../../model/finding.ts';
import type { JoinedShares } from '../../adapter.ts';
import { type JoinedCoverage, joinShares, Limits, missedLimits } from '../shared/join-shares.ts';
import { leastCovered } from '../shared/uncovered.ts';

const Groups = z.array(
  z.object({
    name: z.string(),
    files: z.array(z.string()),
    limits: Limits,
    isPerFile: z.boolean(),
    limitsPerFile: z.optional(Limits),
  }),
);

/** Each shard names the files of its own report that a threshold covers. The messages are vitest's. */
function judge(floors: readonly unknown[], coverage: JoinedCoverage): Finding[] {
  const groups = floors.flatMap((floor) => Groups.parse(floor));
  const check = (label: string, limits: Limits, files: readonly string[], file: string | null): Finding[] =>
    missedLimits(limits, coverage.summaryOf(files)).map(({ measure, limit, actual }) => ({
      file,
      line: null,
      rule: 'coverage',
      message:
        limit < 0
          ? `Uncovered ${measure} (${actual}) exceed ${label} threshold (${-limit})`
          : `Coverage for ${measure} (${actual}%) does not meet ${label} threshold (${limit}%)`,
      gates: true,
    }));
  return Groups.parse(floors[0]).flatMap(({ name, limits, isPerFile, limitsPerFile = {} }) => {
    const files = [...new Set(groups.flatMap((group) => (group.name === name ? group.files : [])))];
    const label = name === 'global' ? name : `"${name}"`;
    return [
      ...(isPerFile ? files.flatMap((file) => check(label, limits, [file], file)) : check(label, limits, files, null)),
      ...files.flatMap((file) => check('per-file', limitsPerFile, [file], file)),
    ];
  });
}

export function joinVitestShares(shares: readonly unknown[]): JoinedShares {
  return joinShares(shares, (floors, coverage) => {
    const missed = judge(floors, coverage);
    return missed.length === 0 ? [] : [...missed, ...leastCovered(coverage.map)];
  });
}
