import { oneLine, truncate } from '../lib/text.ts';
import type { Finding } from '../model/finding.ts';
import { BASELINE_FILE, OUT_DIR, RUNTIME_DIR } from '../model/names.ts';
import { hex, type Marked } from './marks.ts';

/** What tells one finding from another, wherever in its file it moves. */
export interface Identity extends Marked {
  /** Empty when the tool names no file. */
  readonly file: string;
  /** `rule:message`. */
  readonly text: string;
}

export interface BaselineEntry extends Identity {
  /** Given when it is first recorded, and kept through edits and renames. */
  readonly id: string;
}

/** Entries by the name of their check. */
export type Baseline = ReadonlyMap<string, readonly BaselineEntry[]>;

export const NO_BASELINE: Baseline = new Map();

const MAX_MESSAGE_LENGTH = 300;

export function sizeOf(baseline: Baseline): number {
  return [...baseline.values()].reduce((sum, entries) => sum + entries.length, 0);
}

export function normalized(message: string): string {
  return truncate(/[^ -~]| {2}/.test(message) ? oneLine(message) : message.trim(), MAX_MESSAGE_LENGTH);
}

/** `rule:message`, the same in every checkout and under every name of the file. */
export function textOf({ file, rule, message, stableMessage = message }: Finding, root: string): string {
  const portable = stableMessage.includes(root) ? stableMessage.replaceAll(`${root}/`, '') : stableMessage;
  return `${rule}:${normalized(file?.includes('.') ? portable.replaceAll(file, '<file>') : portable)}`;
}

/** A rule's own name may hold `::`, as clippy's do. */
export function ruleOf({ text }: Pick<Identity, 'text'>): string {
  return /^(?:[^:]|::)*/.exec(text)?.[0] ?? '';
}

/** `file:rule:message`. */
export function entryKey({ file, text }: Pick<Identity, 'file' | 'text'>): string {
  return `${file.replaceAll(/[%:]/g, encodeURIComponent)}:${text}`;
}

/** The inverse of `entryKey`. */
export function parseKey(key: string): Pick<Identity, 'file' | 'text'> {
  const colon = key.indexOf(':');
  return {
    file: key.slice(0, Math.max(colon, 0)).replaceAll(/%25|%3A/g, decodeURIComponent),
    text: key.slice(colon + 1),
  };
}

const OWN_DIRECTORIES = [`${RUNTIME_DIR}/`, `${OUT_DIR}/`];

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

export function entryOf({ file, text, marks }: Identity, id: string): BaselineEntry {
  return { file, text, marks, id };
}

/** Entries whose ids depend on nothing but the findings, and differ from each other's and from those `beside` them. */
export function newEntries(identities: readonly Identity[], beside: readonly BaselineEntry[] = []): BaselineEntry[] {
  const taken = new Set(beside.map(({ id }) => Number.parseInt(id, 16) | 0));
  // Equal findings go on from the last one's id, which keeps this linear.
  const repeats = new Map<number, number>();
  return identities.map((identity) => {
    const seed = hashOf(identity.marks, hashOf(identity.text, hashOf(identity.file)));
    let id = repeats.get(seed) ?? seed;
    while (taken.has(id)) id = (id + 1) | 0;
    if (id !== seed) repeats.set(seed, id);
    taken.add(id);
    return entryOf(identity, hex(id));
  });
}
