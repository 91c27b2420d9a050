import fs from 'node:fs';
import path from 'node:path';

import { stringAt, valueAt } from '../lib/unknown.ts';
import type { Outcome, PlannedCheck } from '../model/plan.ts';

export const SUMMARY_FILE = 'summary.json';
export const DIGEST_FILE = 'digest.md';
export const SHARD_FILE = 'shard.json';

/** A tool's output is parsed only up to this size. Larger output fails the check, and stays on disk. */
export const MAX_ARTIFACT_BYTES: number = 128 * 1024 * 1024;

export const ARTIFACT_ENDING: RegExp = /(\.merged|\.shard-\d+)?\.(jsonl?|(stdout|stderr|report|findings)\.txt)$/;
export const FINDINGS_ENDING = '.findings.txt';

type NamedCheck = Pick<PlannedCheck, 'name' | 'target'>;

/** Returns the path of a check's artifacts from the output directory, without an extension. */
export function artifactStem({ name, target }: NamedCheck): string {
  return target === undefined ? name : `${target}/${name.slice(target.length + 1)}`;
}

/** Where a check's tool may leave more, such as a coverage report. Two checks in one slot must not share it. */
export function extrasDirectoryOf(check: NamedCheck & Pick<PlannedCheck, 'slot'>): string {
  const stem = artifactStem(check);
  return path.posix.basename(stem) === check.slot ? path.posix.dirname(stem) : `${stem}.extras`;
}

export function checksOfLastRun(outDir: string): NamedCheck[] {
  try {
    const checks = valueAt(JSON.parse(fs.readFileSync(path.join(outDir, SUMMARY_FILE), 'utf8')), 'checks');
    return [checks].flat().map((check) => ({ name: stringAt(check, 'name') ?? '', target: stringAt(check, 'target') }));
  } catch {
    return [];
  }
}

function removeVerdict(outDir: string): void {
  for (const name of [SUMMARY_FILE, DIGEST_FILE, SHARD_FILE]) fs.rmSync(path.join(outDir, name), { force: true });
}

function artifactsIn(outDir: string, checks: readonly NamedCheck[]): string[] {
  const stems = new Set(checks.map(artifactStem));
  const present = fs.readdirSync(outDir, { withFileTypes: true });
  const folders = new Set([...stems].map((stem) => path.dirname(stem)));
  const inFolders = present
    .filter((entry) => entry.isDirectory() && folders.has(entry.name))
    .flatMap(({ name }) => fs.readdirSync(path.join(outDir, name)).map((file) => `${name}/${file}`));
  return [...present.map(({ name }) => name), ...inFolders].filter(
    (file) => ARTIFACT_ENDING.test(file) && stems.has(file.replace(ARTIFACT_ENDING, '')),
  );
}

/** Removes the summary, the digest and these checks' artifacts, and nothing else: the directory may be the user's own. */
export function clearArtifacts(outDir: string, checks: readonly NamedCheck[]): void {
  removeVerdict(outDir);
  for (const file of artifactsIn(outDir, checks)) fs.unlinkSync(path.join(outDir, file));
}

/** Clears the artifacts from before a run, but leaves those of reused results, which are quicker to compare than to write. */
export class OldArtifacts {
  readonly #outDir: string;
  readonly #kept = new Set<string>();
  #checks: readonly NamedCheck[];

  /** The last verdict goes at once. If this run dies, that must not stand in for its own. */
  constructor(outDir: string) {
    this.#outDir = outDir;
    this.#checks = checksOfLastRun(outDir);
    removeVerdict(outDir);
  }

  /** A run that was killed leaves artifacts, and no summary that names their checks. */
  include(checks: readonly NamedCheck[]): void {
    this.#checks = [...this.#checks, ...checks];
  }

  keep({ artifacts = [] }: Outcome): void {
    for (const file of artifacts) this.#kept.add(file);
  }

  /** It must come before any tool runs. A second call does nothing. */
  remove(): void {
    const files = this.#checks.length > 0 ? artifactsIn(this.#outDir, this.#checks) : [];
    this.#checks = [];
    for (const file of files) if (!this.#kept.has(file)) fs.unlinkSync(path.join(this.#outDir, file));
  }
}
