import path from 'node:path';

import { writeAtomic } from '../lib/fs/files.ts';
import type { Outcome } from '../model/plan.ts';
import { artifactStem, FINDINGS_ENDING } from './artifacts.ts';
import { detailLines } from './terminal/details.ts';
import { findingLine } from './terminal/failures.ts';

/** Gives a failure whose artifact is JSON a file that a person can read, and makes that its `outputFile`. */
export function withReadableOutput(outcome: Outcome, outDir: string, root: string | undefined): Outcome {
  const { check, status, outputFile, artifacts = [], findings } = outcome;
  if (status !== 'failed' || outputFile === null || outputFile.endsWith('.txt')) return outcome;
  const gating = findings.filter(({ gates }) => gates);
  if (gating.length === 0)
    return { ...outcome, outputFile: artifacts.findLast((file) => file.endsWith('.txt')) ?? outputFile };
  const lines = gating.flatMap((finding) => [
    findingLine(finding, Infinity),
    ...(finding.test ? detailLines(finding, check, { root, isWhole: true }) : []),
  ]);
  const file = artifactStem(check) + FINDINGS_ENDING;
  const own = [...new Set([outputFile, ...artifacts])].map((name) => path.basename(name));
  writeAtomic(path.join(outDir, file), `${lines.join('\n')}\n\nThe tool's own output is in ${own.join(', ')}.\n`);
  return { ...outcome, outputFile: file };
}
