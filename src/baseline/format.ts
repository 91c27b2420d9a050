import { prepareHeapFor } from '../lib/memory.ts';
import { compareText } from '../lib/text.ts';
import { isRecord, valueAt } from '../lib/unknown.ts';
import { UserError } from '../model/errors.ts';
import { BASELINE_FILE, SKIP_SPELLING } from '../model/names.ts';
import { type Baseline, type BaselineEntry, entryKey, parseKey, withExtent } from './entry.ts';
import { type Extent, formatExtent, hasExtent, parseExtent } from './extent.ts';
import { isHidden } from './hidden.ts';
import { MARKS_PATTERN } from './marks.ts';
import { readVersion1Keys } from './version-1.ts';

const READABLE_VERSIONS: readonly unknown[] = [1, 2, 3];
const NEWEST_VERSION = 3;
const ID_SUFFIX = /^ #[\da-f]{8}$/;
const ID_SUFFIX_LENGTH = ' #00000000'.length;

/** Thrown for a file that is not a valid baseline. Such a file masks nothing, and only `recover` rewrites it. */
export class DamagedBaseline extends UserError {
  constructor(cause: string, name: string = BASELINE_FILE) {
    super(`${name} ${cause}.`);
  }
}

export function hasConflictMarkers(text: string): boolean {
  return /^(?:<{7}|>{7})(?: |\r?$)/m.test(text);
}

/** Reads the extent that follows an entry's marks, or gives `undefined`. Equal extents share one of `known`. */
function splitExtent(entry: BaselineEntry, known: Map<string, Extent | undefined>): BaselineEntry | undefined {
  const at = entry.marks.search(/ (?:size|detail)=|$/);
  const [marks, text] = [entry.marks.slice(0, at), entry.marks.slice(at)];
  if (!known.has(text)) known.set(text, parseExtent(text));
  const extent = known.get(text);
  return extent && MARKS_PATTERN.test(marks) ? withExtent({ ...entry, marks }, extent) : undefined;
}

function entriesFrom(lines: unknown): BaselineEntry[] | undefined {
  if (!isRecord(lines)) return undefined;
  const entries: BaselineEntry[] = [];
  const extents = new Map<string, Extent | undefined>();
  // The file is sorted, so consecutive entries often share a key. Reusing its strings saves memory.
  let last = { key: '', file: '', text: '' };
  for (const line of Object.keys(lines)) {
    const marks = lines[line];
    if (typeof marks !== 'string' || !ID_SUFFIX.test(line.slice(-ID_SUFFIX_LENGTH))) return undefined;
    const key = line.slice(0, -ID_SUFFIX_LENGTH);
    if (key !== last.key) last = { key, ...parseKey(key) };
    const read = { file: last.file, text: last.text, marks, id: line.slice(-8) };
    const entry = MARKS_PATTERN.test(marks) ? read : splitExtent(read, extents);
    if (!entry) return undefined;
    entries.push(entry);
  }
  return entries;
}

/** Reads a baseline from parsed JSON. `name` is how errors refer to the file. */
export function baselineFrom(value: unknown, name: string = BASELINE_FILE): Baseline {
  const version = valueAt(value, 'schema_version');
  if (typeof version === 'number' && version > NEWEST_VERSION) {
    throw new UserError(`${name} has schema_version ${version}, which a newer checkride wrote. Use that build.`);
  }
  const checks = valueAt(value, version === 1 ? 'slots' : 'checks');
  if (!READABLE_VERSIONS.includes(version) || !isRecord(checks)) {
    throw new DamagedBaseline('is not in the form of a baseline', name);
  }
  const entriesOf = (check: string): BaselineEntry[] => {
    const entries =
      version === 1 ? readVersion1Keys(checks[check], valueAt(value, 'counts', check)) : entriesFrom(checks[check]);
    if (!entries) throw new DamagedBaseline(`has a malformed entry under "${check}"`, name);
    return entries;
  };
  return new Map(Object.keys(checks).map((check) => [check, entriesOf(check)]));
}

/** Throws `DamagedBaseline` if the text is not a valid baseline. */
export async function parseBaseline(text: string, name: string = BASELINE_FILE): Promise<Baseline> {
  prepareHeapFor(text.length);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    if (hasConflictMarkers(text)) throw new DamagedBaseline('holds merge-conflict markers', name);
    // The lenient parser is many times slower, so it runs only on a file that strict JSON rejects.
    const { parseJsonc } = await import('../lib/formats/json.ts');
    try {
      value = parseJsonc(text, name);
    } catch {
      throw new DamagedBaseline(text.includes('\0') ? 'is not UTF-8' : 'is not valid JSON', name);
    }
  }
  return baselineFrom(value, name);
}

const byName = ([left]: readonly [string, unknown], [right]: readonly [string, unknown]): number =>
  compareText(left, right);

function fileLines(file: string, entries: readonly BaselineEntry[], indent: string): string {
  const lines: string[] = [];
  for (const [text, sameText] of [...Map.groupBy(entries, (entry) => entry.text)].toSorted(byName)) {
    // The key is escaped once, and left without its closing quote so that each id can be appended.
    const start = indent + JSON.stringify(`${entryKey({ file, text })} #`).slice(0, -1);
    for (const entry of sameText.toSorted((a, b) => compareText(a.id, b.id))) {
      const extent = hasExtent(entry) ? JSON.stringify(formatExtent(entry)).slice(1, -1) : '';
      lines.push(`${start}${entry.id}": "${entry.marks}${extent}"`);
    }
  }
  return lines.join(',\n');
}

/** A build that knows only version 2 would misread extents and hidden messages. It can share any other baseline. */
function versionFor(baseline: Baseline): number {
  const needsNewest = (entry: BaselineEntry): boolean => hasExtent(entry) || isHidden(entry);
  return [...baseline.values()].some((entries) => entries.some(needsNewest)) ? NEWEST_VERSION : 2;
}

/**
 * Entries are written as object members, which formatters leave one to a line, whereas they would rewrap an array. The
 * blank line between two files' entries lets git merge edits on either side of it.
 */
export function formatBaseline(baseline: Baseline, indent: string): string {
  const checks = [...baseline].filter(([, entries]) => entries.length > 0).toSorted(byName);
  // The pieces are joined once, since each copy of a large baseline costs tens of megabytes.
  const blocks = checks.flatMap(([check, entries], index) => [
    `${index > 0 ? ',' : ''}\n${indent.repeat(2)}${JSON.stringify(check)}: {\n`,
    ...[...Map.groupBy(entries, ({ file }) => file)]
      .toSorted(byName)
      .flatMap(([file, inFile], fileIndex) => [
        fileIndex > 0 ? ',\n\n' : '',
        fileLines(file, inFile, indent.repeat(3)),
      ]),
    `\n${indent.repeat(2)}}`,
  ]);
  // The keys quote findings, such as misspelled words, so the comment tells the spelling check to skip the file.
  const head = `{\n${indent}"$comment": "${SKIP_SPELLING}",\n${indent}"schema_version": ${versionFor(baseline)},\n${indent}"checks": {`;
  return [head, ...blocks, blocks.length > 0 ? `\n${indent}` : '', '}\n}\n'].join('');
}
