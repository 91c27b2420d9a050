import type { Finding } from '../../model/finding.ts';
import { entryKey, extentOfFinding, type FindingIdentity, hashOf, textOf } from '../entry.ts';
import { type Extent, hasExtent } from '../extent.ts';
import { hiddenExtent, hiddenText } from '../hidden.ts';
import { hashIn, hex } from '../marks.ts';
import { readSource, type TokenPosition } from './source.ts';

/** A finding of this run, with its marks and its position among the file's words. */
export interface LocatedFinding extends FindingIdentity {
  readonly finding: Finding;
  readonly position: TokenPosition | undefined;
  /** The `TokenizedFile.bytes` of its file. */
  readonly words: Buffer | undefined;
}

export function byFile(findings: readonly Finding[]): Map<string, Finding[]> {
  return Map.groupBy(findings, ({ file }) => file ?? '');
}

/** The finding's `rule:message` as the baseline stores it. */
export function storedTextOf(finding: Finding, root: string): string {
  const text = textOf(finding, root);
  return finding.isSensitive ? hiddenText(finding.rule, text) : text;
}

function storedExtentOf(finding: Finding, root: string): Extent {
  if (!hasExtent(finding)) return {};
  const extent = extentOfFinding(finding, root);
  return finding.isSensitive ? hiddenExtent(extent) : extent;
}

/** Reads the file and computes each finding's marks. The result is sorted by position, whatever the tool's order. */
export function locateFindingsIn(root: string, file: string, findings: readonly Finding[]): LocatedFinding[] {
  const source = readSource(root, file);
  const contentHash = findings.some(({ line }) => line === null) ? source?.contentHash() : undefined;
  const ordered = findings.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0));
  // Findings with the same message share one string, which saves time and memory.
  const textByMessage = new Map<string, { first: Finding; text: string }>();
  return ordered.map((finding) => {
    const { rule, line, column, message, stableMessage = message, isSensitive } = finding;
    let shared = textByMessage.get(stableMessage);
    if (shared?.first.rule !== rule || shared.first.isSensitive !== isSensitive) {
      shared = { first: finding, text: storedTextOf(finding, root) };
      textByMessage.set(stableMessage, shared);
    }
    const position = line === null ? undefined : source?.positionOf(line, column);
    const { sizes, detail } = storedExtentOf(finding, root);
    const marks = position?.marks ?? contentHash ?? '';
    return { file, text: shared.text, marks, sizes, detail, finding, position, words: source?.bytes };
  });
}

function locateFindings(root: string, findings: readonly Finding[]): LocatedFinding[] {
  return [...byFile(findings)].flatMap(([file, inFile]) => locateFindingsIn(root, file, inFile));
}

/** Gives each finding of one check a unique string, which stays the same when lines around it come and go. */
export function fingerprintsOf(root: string, findings: readonly Finding[]): Map<Finding, string> {
  const seen = new Map<string, number>();
  return new Map(
    locateFindings(root, findings).map((located) => {
      const stem = hex(hashOf(entryKey(located))) + (located.position ? hashIn(located) : '');
      const occurrence = (seen.get(stem) ?? 0) + 1;
      seen.set(stem, occurrence);
      return [located.finding, `${stem}:${occurrence}`];
    }),
  );
}
