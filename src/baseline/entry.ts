import type { Finding } from '../core/finding.ts';
import { BASELINE_FILE, OUT_DIR, RUNTIME_DIR } from '../core/names.ts';
import { truncate } from '../core/text.ts';
import { oneLine } from '../report/style.ts';

/** What tells one finding from another, wherever in its file it moves. */
export interface Identity {
  /** Empty when the tool names no file. */
  readonly file: string;
  /** `rule:message`. */
  readonly text: string;
  /** Of its line, or of the content for a finding about a whole file. Empty when unknown. */
  readonly hash: string;
  /** A byte, in hex, for each of the twelve words around it. Empty when it has no line. */
  readonly sketch: string;
  /** The same for a few words further off, which tell it from a copy. They may be out of date. */
  readonly landmarks: string;
}

export interface Entry extends Identity {
  /** Given when it is first recorded, and kept through edits and renames. */
  readonly id: string;
}

/** Entries by the name of their check. */
export type Baseline = ReadonlyMap<string, readonly Entry[]>;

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
export function ruleOf({ text }: Identity): string {
  return /^(?:[^:]|::)*/.exec(text)?.[0] ?? '';
}

/** `file:rule:message`. */
export function entryKey({ file, text }: Pick<Identity, 'file' | 'text'>): string {
  return `${file.replaceAll(/[%:]/g, encodeURIComponent)}:${text}`;
}

export function isOwnFile({ file }: Finding): boolean {
  return (
    file !== null && (file === BASELINE_FILE || file.startsWith(`${RUNTIME_DIR}/`) || file.startsWith(`${OUT_DIR}/`))
  );
}

export const HASH_SEED: number = 0x811c9dc5 | 0;

/** One step of FNV-1a. Stored hashes must never change, and this one is quick enough to run on every word. */
export function mix(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193);
}

const HEX_BYTES = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

export function hex(hash: number): string {
  return `${HEX_BYTES[hash >>> 24]}${HEX_BYTES[(hash >>> 16) & 255]}${HEX_BYTES[(hash >>> 8) & 255]}${HEX_BYTES[hash & 255]}`;
}

export function hashOf(text: string, seed: number = HASH_SEED): number {
  let hash = seed;
  for (let index = 0; index < text.length; index++) hash = mix(hash, text.charCodeAt(index));
  return hash;
}

export function entryOf({ file, text, hash, sketch, landmarks }: Identity, id: string): Entry {
  return { file, text, hash, sketch, landmarks, id };
}

/** Entries whose ids depend on nothing but the findings, and differ from each other's and from those `beside` them. */
export function newEntries(identities: readonly Identity[], beside: readonly Entry[] = []): Entry[] {
  const taken = new Set(beside.map(({ id }) => Number.parseInt(id, 16) | 0));
  const repeats = new Map<number, number>();
  return identities.map((identity) => {
    const seed = hashOf(identity.sketch, hashOf(identity.hash, hashOf(identity.text, hashOf(identity.file))));
    let repeat = repeats.get(seed) ?? 0;
    while (taken.has(mix(seed, repeat))) repeat++;
    if (repeat > 0) repeats.set(seed, repeat);
    taken.add(mix(seed, repeat));
    return entryOf(identity, hex(mix(seed, repeat)));
  });
}
