import path from 'node:path';

import { writeAtomic } from '../lib/fs/files.ts';
import { jsonText } from '../lib/text.ts';
import type { Io } from '../model/io.ts';
import type { Outcome } from '../model/plan.ts';
import type { Summary } from '../model/summary.ts';
import { DIGEST_FILE, SUMMARY_FILE } from './artifacts.ts';
import { styleFor } from './terminal/style.ts';
import { verdictLines } from './terminal/verdict.ts';

interface Results {
  readonly summary: Summary;
  readonly outcomes: readonly Outcome[];
  readonly outDir: string;
  /** The project root, unless the checks ran on other machines. */
  readonly root?: string;
  /** Lines to print above the verdict. */
  readonly notes: readonly string[];
}

export interface ReportSettings {
  /** A run in which no check ran is exit 2. */
  readonly strict?: boolean;
  /** Print the summary on stdout. */
  readonly json?: boolean;
  /** On failure, write `digest.md` and print it. */
  readonly digest?: boolean;
  /** Write the findings to this file, as SARIF. */
  readonly sarif?: string;
}

/** Returns the shorter of the output directory's relative and absolute paths, for a reader in `cwd` to type. */
export function shownPath(outDir: string, cwd: string): string {
  const relative = path.relative(cwd, outDir);
  return relative.length < outDir.length ? relative : outDir;
}

/** Writes a run's summary and digest, and prints its report. Returns the digest, if there is one. */
export async function publishRun(
  { summary, outcomes, outDir, root, notes }: Results,
  settings: ReportSettings,
  io: Io,
): Promise<string | undefined> {
  const summaryText = jsonText(summary);
  const red = {
    outcomes,
    outDir,
    root,
    shownDir: shownPath(outDir, io.cwd),
    hasSource: !summary.run.staged,
    wantsDigest: settings.digest === true,
  };
  const { failures = '', digest } = summary.ok ? {} : (await import('./red-run.ts')).reportRedRun(red, io);
  if (digest !== undefined) writeAtomic(path.join(outDir, DIGEST_FILE), digest);
  writeAtomic(path.join(outDir, SUMMARY_FILE), summaryText);

  const style = styleFor(io.stderr, io.env);
  io.stderr.write(
    failures +
      (notes.length > 0 ? `\n${notes.join('\n')}\n` : '') +
      verdictLines(summary, settings.strict, style) +
      (digest ? `\n${digest}` : ''),
  );
  if (settings.json) io.stdout.write(summaryText);
  return digest;
}
