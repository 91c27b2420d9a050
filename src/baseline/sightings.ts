import type { Finding } from '../core/finding.ts';
import { entryKey, hashOf, hex, type Identity, textOf } from './entry.ts';
import { type Place, readSource } from './source.ts';

/** One of today's findings, with its surroundings. */
export interface Sighting extends Identity {
  readonly finding: Finding;
  readonly place: Place | undefined;
  /** The `bytes` of its file's `Source`. */
  readonly words: Buffer | undefined;
}

export function byFile(findings: readonly Finding[]): Map<string, Finding[]> {
  return Map.groupBy(findings, ({ file }) => file ?? '');
}

/** Reads the one file that the findings are in. They come back in the file's order, whatever the tool's was. */
export function sightingsIn(root: string, file: string, findings: readonly Finding[]): Sighting[] {
  const source = readSource(root, file);
  const content = findings.some(({ line }) => line === null) ? source?.contentHash() : undefined;
  const ordered = findings.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0));
  // Findings with one message share one string.
  const texts = new Map<string, string>();
  const shared = (text: string): string => texts.get(text) ?? texts.set(text, text).get(text) ?? text;
  return ordered.map((finding) => {
    const place = finding.line === null ? undefined : source?.placeOf(finding.line, finding.column);
    const hash = place?.hash ?? content ?? '';
    return {
      file,
      text: shared(textOf(finding, root)),
      hash,
      sketch: place?.sketch ?? '',
      landmarks: place?.landmarks ?? '',
      finding,
      place,
      words: source?.bytes,
    };
  });
}

function sightingsOf(root: string, findings: readonly Finding[]): Sighting[] {
  return [...byFile(findings)].flatMap(([file, inFile]) => sightingsIn(root, file, inFile));
}

/** A different string for each finding of one check, which stays the same when lines around it come and go. */
export function fingerprintsOf(root: string, findings: readonly Finding[]): Map<Finding, string> {
  const seen = new Map<string, number>();
  return new Map(
    sightingsOf(root, findings).map((sighting) => {
      const stem = hex(hashOf(entryKey(sighting))) + (sighting.place?.hash ?? '');
      const occurrence = (seen.get(stem) ?? 0) + 1;
      seen.set(stem, occurrence);
      return [sighting.finding, `${stem}:${occurrence}`];
    }),
  );
}
