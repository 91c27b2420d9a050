import { UserError } from '../core/errors.ts';
import { prepareHeapFor } from '../core/memory.ts';
import { BASELINE_FILE, SKIP_SPELLING } from '../core/names.ts';
import { compareText } from '../core/text.ts';
import { isRecord, valueAt } from '../core/unknown.ts';
import { type Baseline, type Entry, entryKey, entryOf, type Identity, newEntries, normalized } from './entry.ts';

const SCHEMA_VERSION = 2;
const ID_SUFFIX_LENGTH = ' #00000000'.length;
const MARKS = /^(?:[\da-f]{8}(?: [\da-f]{24} [\da-f]{24})?)?$/;

/** A file that holds no usable baseline. It masks nothing, and only `recover` rewrites it. */
export class DamagedBaseline extends UserError {
  constructor(cause: string, name: string = BASELINE_FILE) {
    super(`${name} ${cause}.`);
  }
}

export function hasConflictMarkers(text: string): boolean {
  return /^(?:<{7}|>{7})(?: |\r?$)/m.test(text);
}

function identityFrom(key: string, marks: string): Identity {
  const colon = key.indexOf(':');
  const file = key.slice(0, Math.max(colon, 0));
  return {
    file: file.includes('%') ? file.replaceAll(/%25|%3A/g, decodeURIComponent) : file,
    text: key.slice(colon + 1),
    hash: marks.slice(0, 8),
    sketch: marks.slice(9, 33),
    landmarks: marks.slice(34),
  };
}

function entriesFrom(lines: unknown): Entry[] | undefined {
  if (!isRecord(lines)) return undefined;
  const entries: Entry[] = [];
  for (const line of Object.keys(lines)) {
    const marks = lines[line];
    if (typeof marks !== 'string' || !MARKS.test(marks) || !line.startsWith(' #', line.length - ID_SUFFIX_LENGTH)) {
      return undefined;
    }
    entries.push(entryOf(identityFrom(line.slice(0, -ID_SUFFIX_LENGTH), marks), line.slice(-8)));
  }
  return entries;
}

const MAX_COUNTED = 1_000_000;

/** Version 1 lists bare keys, with a count beside any that stands for several findings. */
function entriesFromKeys(keys: unknown, counts: unknown): Entry[] | undefined {
  if (!Array.isArray(keys)) return undefined;
  const identities: Identity[] = [];
  for (const key of new Set<unknown>(keys)) {
    if (typeof key !== 'string') return undefined;
    const count = valueAt(counts, key) ?? 1;
    if (typeof count !== 'number' || !Number.isInteger(count) || identities.length + count > MAX_COUNTED)
      return undefined;
    const bare = identityFrom(key, '');
    const [, rule = '', message = ''] = /^((?:[^:]|::)*):?([^]*)$/.exec(bare.text) ?? [];
    const identity = { ...bare, text: `${rule}:${normalized(message)}` };
    for (let copy = 0; copy < count; copy++) identities.push(identity);
  }
  return newEntries(identities);
}

/** The baseline in a parsed file. `name` is the file named in an error. */
export function baselineFrom(value: unknown, name: string = BASELINE_FILE): Baseline {
  const version = valueAt(value, 'schema_version');
  if (typeof version === 'number' && version > SCHEMA_VERSION) {
    throw new UserError(`${name} has schema_version ${version}, which a newer checkride wrote. Use that build.`);
  }
  const checks = valueAt(value, version === 1 ? 'slots' : 'checks');
  if ((version !== 1 && version !== SCHEMA_VERSION) || !isRecord(checks)) {
    throw new DamagedBaseline('is not in the form of a baseline', name);
  }
  const entriesOf = (check: string): Entry[] => {
    const entries =
      version === 1 ? entriesFromKeys(checks[check], valueAt(value, 'counts', check)) : entriesFrom(checks[check]);
    if (!entries) throw new DamagedBaseline(`has a malformed entry under "${check}"`, name);
    return entries;
  };
  return new Map(Object.keys(checks).map((check) => [check, entriesOf(check)]));
}

/** Throws `DamagedBaseline` for text that is not one. */
export async function parseBaseline(text: string, name: string = BASELINE_FILE): Promise<Baseline> {
  prepareHeapFor(text.length);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    if (hasConflictMarkers(text)) throw new DamagedBaseline('holds merge-conflict markers', name);
    // The lenient parser is many times slower, so it only gets what someone edited.
    const { parseJsonc } = await import('../repo/json.ts');
    try {
      value = parseJsonc(text, name);
    } catch {
      throw new DamagedBaseline(text.includes('\0') ? 'is not UTF-8' : 'is not valid JSON', name);
    }
  }
  return baselineFrom(value, name);
}

function fileLines(entries: readonly Entry[], indent: string): string {
  const lines = entries.map((entry) => {
    const marks = entry.sketch ? `${entry.hash} ${entry.sketch} ${entry.landmarks}` : entry.hash;
    return `${indent}${JSON.stringify(`${entryKey(entry)} #${entry.id}`)}: "${marks}"`;
  });
  return lines.toSorted().join(',\n');
}

const byName = ([left]: readonly [string, unknown], [right]: readonly [string, unknown]): number =>
  compareText(left, right);

/**
 * Formatters leave an object's members on their lines, though they would refill a list. The blank line between two
 * files' entries lets git merge edits on either side of it.
 */
export function formatBaseline(baseline: Baseline, indent: string): string {
  const checks = [...baseline].filter(([, entries]) => entries.length > 0).toSorted(byName);
  const blocks = checks.map(([check, entries]) => {
    const files = [...Map.groupBy(entries, ({ file }) => file)].toSorted(byName);
    const lines = files.map(([, inFile]) => fileLines(inFile, indent.repeat(3))).join(',\n\n');
    return `${indent.repeat(2)}${JSON.stringify(check)}: {\n${lines}\n${indent.repeat(2)}}`;
  });
  const body = blocks.length === 0 ? '{}' : `{\n${blocks.join(',\n')}\n${indent}}`;
  // Its keys quote findings, which the repository's own spelling check must not read.
  return `{\n${indent}"$comment": "${SKIP_SPELLING}",\n${indent}"schema_version": ${SCHEMA_VERSION},\n${indent}"checks": ${body}\n}\n`;
}
