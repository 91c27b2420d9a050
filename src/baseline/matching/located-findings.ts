import type { Finding } from '../../model/finding.ts';
import { entryKey, hashOf, type Identity, textOf } from '../entry.ts';
import { hashIn, hex } from '../marks.ts';
import { readSource, type TokenPosition } from './source.ts';

/** One of today's findings, with its surroundings. */
export interface LocatedFinding extends Identity {
  readonly finding: Finding;
  readonly place: TokenPosition | undefined;
  /** The `bytes` of its file's `Source`. */
  readonly words: Buffer | undefined;
}

export function byFile(findings: readonly Finding[]): Map<string, Finding[]> {
  return Map.groupBy(findings, ({ file }) => file ?? '');
}

/** Reads the one file that the findings are in. They come back in the file's order, whatever the tool's was. */
export function locateFindingsIn(root: string, file: string, findings: readonly Finding[]): LocatedFinding[] {
  const source = readSource(root, file);
  const content = findings.some(({ line }) => line === null) ? source?.contentHash() : undefined;
  const ordered = findings.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0));
  // Findings with one message share one string.
  const known = new Map<string, { rule: string; text: string }>();
  return ordered.map((finding) => {
    const { rule, line, column, message, stableMessage = message } = finding;
    let shared = known.get(stableMessage);
    if (shared?.rule !== rule) known.set(stableMessage, (shared = { rule, text: textOf(finding, root) }));
    const place = line === null ? undefined : source?.placeOf(line, column);
    return { file, text: shared.text, marks: place?.marks ?? content ?? '', finding, place, words: source?.bytes };
  });
}

function locateFindings(root: string, findings: readonly Finding[]): LocatedFinding[] {
  return [...byFile(findings)].flatMap(([file, inFile]) => locateFindingsIn(root, file, inFile));
}

/** A different string for each finding of one check, which stays the same when lines around it come and go. */
export function fingerprintsOf(root: string, findings: readonly Finding[]): Map<Finding, string> {
  const seen = new Map<string, number>();
  return new Map(
    locateFindings(root, findings).map((sighting) => {
      const stem = hex(hashOf(entryKey(sighting))) + (sighting.place ? hashIn(sighting) : '');
      const occurrence = (seen.get(stem) ?? 0) + 1;
      seen.set(stem, occurrence);
      return [sighting.finding, `${stem}:${occurrence}`];
    }),
  );
}
