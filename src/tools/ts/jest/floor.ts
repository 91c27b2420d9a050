import path from 'node:path';

import picomatch from 'picomatch';
import semver from 'semver';
import * as z from 'zod/mini';

import type { Finding } from '../../../model/finding.ts';
import type { JoinedShares } from '../../adapter.ts';
import { type JoinedCoverage, joinShares, Limits, type MissedLimit, missedLimits } from '../shared/join-shares.ts';

const Floor = z.object({
  version: z.string(),
  thresholds: z.array(z.object({ name: z.string(), pattern: z.string(), limits: Limits })),
});

/** From this version, `global` covers every file when the other thresholds leave it none. */
const GLOBAL_FALLS_BACK = '30.4.0';

function describe(name: string, { measure, limit, actual }: MissedLimit): string {
  return limit < 0
    ? `Uncovered count for ${measure} (${actual}) exceeds ${name} threshold (${-limit})`
    : `Coverage for ${measure} (${actual}%) does not meet "${name}" threshold (${limit}%)`;
}

/** A path's files are judged together and a glob's one by one. `global` covers the files that neither has. */
function judge([floor]: readonly unknown[], coverage: JoinedCoverage): Finding[] {
  const { version, thresholds } = Floor.parse(floor);
  const check = (name: string, limits: Limits, files: readonly string[]): string[] =>
    missedLimits(limits, coverage.summaryOf(files)).map((missed) => describe(name, missed));
  const groups = thresholds
    .filter(({ name }) => name !== 'global')
    .map(({ name, pattern, limits }) => {
      const absolute = path.posix.join('/', pattern);
      const below = coverage.files.filter((file) => `/${file}`.startsWith(absolute));
      const isMatch = picomatch(absolute);
      const files = below.length > 0 ? below : coverage.files.filter((file) => isMatch(`/${file}`));
      return { name, limits, files, isPath: below.length > 0 };
    });
  const claimed = new Set(groups.flatMap(({ files }) => files));
  const rest = coverage.files.filter((file) => !claimed.has(file));
  const globalFiles = rest.length === 0 && semver.gte(version, GLOBAL_FALLS_BACK) ? coverage.files : rest;
  return [
    ...check('global', thresholds.find(({ name }) => name === 'global')?.limits ?? {}, globalFiles),
    ...groups.flatMap(({ name, limits, files, isPath }) => {
      if (files.length === 0) return `Coverage data for ${name} was not found.`;
      return isPath ? check(name, limits, files) : files.flatMap((file) => check(file, limits, [file]));
    }),
  ].map((message) => ({ file: null, line: null, rule: 'coverage', message, gates: true }));
}

export const joinJestShares = (shares: readonly unknown[]): JoinedShares => joinShares(shares, judge);
