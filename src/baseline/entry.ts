import { oneLine, truncate } from '../lib/text.ts';
import type { Finding } from '../model/finding.ts';
import { BASELINE_FILE, OUT_DIR, RUNTIME_DIR } from '../model/names.ts';
import { type Extent, hasExtent } from './extent.ts';
import { hex, type Marked } from './marks.ts';

/** The parts of a finding that identify it, wherever it moves in its file. */
export interface FindingIdentity extends Marked, Extent {
  /** Empty when the tool names no file. */
  readonly file: string;
  /** `rule:message`. */
  readonly text: string;
}

export interface BaselineEntry extends FindingIdentity {
  /** The id is assigned when the finding is first recorded, and is kept through edits and renames. */
  readonly id: string;
}

/** Entries by the name of their check. */
export type Baseline = ReadonlyMap<string, readonly BaselineEntry[]>;

export const NO_BASELINE: Baseline = new Map();

const MAX_MESSAGE_LENGTH = 300;

export function sizeOf(baseline: Baseline): number {
  return [...baseline.values()].reduce((sum, entries) => sum + entries.length, 0);
}

export function normalizeMessage(message: string): string {
  const isPlainAscii = !/[^ -~]| {2}/.test(message);
  return truncate(isPlainAscii ? message.trim() : oneLine(message), MAX_MESSAGE_LENGTH);
}

/** Takes out the checkout's path and the file's name, so that the text survives a clone or a rename. */
function portable(text: string, file: string | null, root: string): string {
  const withoutRoot = text.includes(root) ? text.replaceAll(`${root}/`, '') : text;
  // A file name without a dot could also be an ordinary word of the message.
  return normalizeMessage(file?.includes('.') ? withoutRoot.replaceAll(file, '<file>') : withoutRoot);
}

/** Returns `rule:message`, in the clear even for a sensitive finding. */
export function textOf({ file, rule, message, stableMessage = message }: Finding, root: string): string {
  return `${rule}:${portable(stableMessage, file, root)}`;
}

/** Returns the finding's sizes and detail in a form that the file can hold. */
export function extentOfFinding({ file, sizes, detail }: Finding, root: string): Extent {
  return {
    sizes: sizes?.length && sizes.every(Number.isFinite) ? sizes : undefined,
    detail: detail && portable(detail, file, root),
  };
}

/** Returns the text up to the first single colon. A rule's name may contain `::`, as clippy's do. */
export function ruleOf({ text }: Pick<FindingIdentity, 'text'>): string {
  return /^(?:[^:]|::)*/.exec(text)?.[0] ?? '';
}

/** `file:rule:message`. */
export function entryKey({ file, text }: Pick<FindingIdentity, 'file' | 'text'>): string {
  return `${file.replaceAll(/[%:]/g, encodeURIComponent)}:${text}`;
}

/** The inverse of `entryKey`. */
export function parseKey(key: string): Pick<FindingIdentity, 'file' | 'text'> {
  const colon = key.indexOf(':');
  return {
    file: key.slice(0, Math.max(colon, 0)).replaceAll(/%25|%3A/g, decodeURIComponent),
    text: key.slice(colon + 1),
  };
}

const OWN_DIRECTORIES = [`${RUNTIME_DIR}/`, `${OUT_DIR}/`];

/** Whether the finding is in a file that checkride itself writes. */
export function isOwnFile({ file }: Finding): boolean {
  return file === BASELINE_FILE || OWN_DIRECTORIES.some((directory) => file?.startsWith(directory));
}

export const HASH_SEED: number = 0x811c9dc5 | 0;

/** One step of FNV-1a. Stored hashes must never change, and this one is quick enough to run on every word. */
export function mix(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193);
}

export function hashOf(text: string, seed: number = HASH_SEED): number {
  let hash = seed;
  for (let index = 0; index < text.length; index++) hash = mix(hash, text.charCodeAt(index));
  return hash;
}

export function entryOf(identity: FindingIdentity, id: string): BaselineEntry {
  return withExtent({ file: identity.file, text: identity.text, marks: identity.marks, id }, identity);
}

/** The entry with another extent in place of its own. Most have none, and then need no memory for its fields. */
export function withExtent({ file, text, marks, id }: BaselineEntry, extent: Extent): BaselineEntry {
  const { sizes, detail } = extent;
  return hasExtent(extent) ? { file, text, marks, id, sizes, detail } : { file, text, marks, id };
}

/** Gives each finding an id that is derived from the finding alone, and that no other new or `existing` entry has. */
export function newEntries(
  identities: readonly FindingIdentity[],
  existing: readonly BaselineEntry[] = [],
): BaselineEntry[] {
  const taken = new Set(existing.map(({ id }) => Number.parseInt(id, 16) | 0));
  // Equal findings resume counting from the last id given to one of them, which keeps the search linear.
  const lastIdBySeed = new Map<number, number>();
  return identities.map((identity) => {
    const seed = hashOf(identity.marks, hashOf(identity.text, hashOf(identity.file)));
    let id = lastIdBySeed.get(seed) ?? seed;
    while (taken.has(id)) id = (id + 1) | 0;
    if (id !== seed) lastIdBySeed.set(seed, id);
    taken.add(id);
    return entryOf(identity, hex(id));
  });
}
