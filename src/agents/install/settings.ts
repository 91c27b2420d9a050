import { isDeepStrictEqual } from 'node:util';

import type { JSONPath } from 'jsonc-parser';

import { removeJson, setJson } from '../../lib/formats/json-edit.ts';
import { parseJsonc } from '../../lib/formats/json.ts';
import { jsonText } from '../../lib/text.ts';
import { isRecord, stringAt, valueAt } from '../../lib/unknown.ts';
import type { Draft } from '../../project/draft.ts';
import type { HookSettingsFile } from '../clients/client.ts';

export interface HookEntry {
  readonly event: string;
  readonly matcher?: string;
  /** A line for the shell. */
  readonly command: string;
  /** The handler's other keys, such as its timeout. */
  readonly extra?: Readonly<Record<string, unknown>>;
}

/** A hook entry as it was found in a settings file. */
interface InstalledEntry {
  readonly event: string;
  /** The command without the notes that we append to it. */
  readonly command: string;
  /** The command as the file has it, notes included. */
  readonly line: string;
  /** The names in its `keep:` note. See `KEEP_NOTE`. */
  readonly keep: readonly string[];
  /** A cspell directive, which adoption adds where the repository checks its spelling. */
  readonly directive: string | undefined;
  /** The path of `line` in the JSON. */
  readonly linePath: JSONPath;
  /** What to delete to remove the entry: its handler, or the whole group when that has no other handler. */
  readonly entryPath: JSONPath;
}

/**
 * A `keep:` note at the end of a command lets us restore the user's file when the entry is removed. It names the
 * containers (`file`, `hooks`, `event`) that the user had left empty, and says `bare` if we added the skeleton.
 */
const KEEP_NOTE = / (?:# )?keep:([a-z,]+)$/;
const DIRECTIVE_NOTE = / (?:# |')(cspell:[\w ]+;)'?$/;

/** Notes are arguments that the command ignores. Version 0.1.0 wrote them as comments, which are still read. */
function lineWithNotes({ command, keep, directive }: Pick<InstalledEntry, 'command' | 'keep' | 'directive'>): string {
  const notes = [directive && `'${directive}'`, keep.length > 0 && `keep:${keep.join(',')}`];
  return [command, ...notes].filter(Boolean).join(' ');
}

const listAt = (value: unknown, ...keys: string[]): unknown[] => [valueAt(value, ...keys) ?? []].flat();
const isEmpty = (value: unknown): boolean => isDeepStrictEqual(value, []) || isDeepStrictEqual(value, {});

export function entriesIn(text: string, file: HookSettingsFile): InstalledEntry[] {
  const hooks = valueAt(parseJsonc(text, file.path), 'hooks');
  return Object.keys(isRecord(hooks) ? hooks : {}).flatMap((event) =>
    listAt(hooks, event).flatMap((item, index) => {
      const handlers = file.isFlat ? [item] : listAt(item, 'hooks');
      return handlers.map((handler, handlerIndex): InstalledEntry => {
        const commandKey = file.commandKey ?? 'command';
        const line = stringAt(handler, commandKey) ?? '';
        const withoutKeep = line.replace(KEEP_NOTE, '');
        return {
          event,
          line,
          command: withoutKeep.replace(DIRECTIVE_NOTE, ''),
          keep: KEEP_NOTE.exec(line)?.[1]?.split(',') ?? [],
          directive: DIRECTIVE_NOTE.exec(withoutKeep)?.[1],
          linePath: ['hooks', event, index, ...(file.isFlat ? [] : ['hooks', handlerIndex]), commandKey],
          entryPath: ['hooks', event, index, ...(handlers.length > 1 ? ['hooks', handlerIndex] : [])],
        };
      });
    }),
  );
}

/** Rewrites command lines in place. `change` returns an entry as it should be, or `undefined` to leave it. */
function rewriteEntries(
  text: string,
  file: HookSettingsFile,
  change: (found: InstalledEntry) => InstalledEntry | undefined,
): string {
  return entriesIn(text, file).reduce((edited, found) => {
    const changed = change(found);
    const line = changed ? lineWithNotes(changed) : found.line;
    return line === found.line ? edited : setJson(edited, found.linePath, line, file.path);
  }, text);
}

/** Ends each of our entries' commands with a cspell directive. */
export function withDirectives(
  text: string,
  file: HookSettingsFile,
  isOurs: (command: string) => boolean,
  directive: string,
): string {
  return rewriteEntries(text, file, (found) => (isOurs(found.command) ? { ...found, directive } : undefined));
}

/** The containers of an event's entries that hold nothing. */
function emptyContainers(text: string, file: HookSettingsFile, event: string): string[] {
  const settings = parseJsonc(text, file.path);
  const containers = { event: valueAt(settings, 'hooks', event), hooks: valueAt(settings, 'hooks') };
  const empty = Object.entries(containers).flatMap(([name, value]) => (isEmpty(value) ? [name] : []));
  return isEmpty(settings) || isDeepStrictEqual(settings, file.skeleton) ? ['file'] : empty;
}

function missingSkeleton(text: string, file: HookSettingsFile): [string, unknown][] {
  const settings = parseJsonc(text, file.path);
  return Object.entries(file.skeleton ?? {}).filter(([key]) => valueAt(settings, key) === undefined);
}

/** Returns the `keep:` names for a new entry: those that describe the file now, and those of the earlier entries. */
function keepNotesFor(text: string, file: HookSettingsFile, event: string): string[] {
  const noted = entriesIn(text, file).flatMap((found) =>
    found.keep.filter((name) => name !== 'event' || found.event === event),
  );
  const bare = missingSkeleton(text, file).length > 0 ? ['bare'] : [];
  return [...new Set([...noted, ...emptyContainers(text, file, event), ...bare])];
}

function withEntry(text: string, file: HookSettingsFile, entry: HookEntry, keep: readonly string[]): string {
  const line = lineWithNotes({ command: entry.command, keep, directive: undefined });
  const handler = { type: 'command', [file.commandKey ?? 'command']: line, ...entry.extra };
  const matcher = entry.matcher === undefined ? {} : { matcher: entry.matcher };
  const item = file.isFlat ? { ...handler, ...matcher } : { ...matcher, hooks: [handler] };
  const complete = missingSkeleton(text, file).reduce(
    (edited, [key, value]) => setJson(edited, [key], value, file.path),
    text,
  );
  return setJson(complete, ['hooks', entry.event, -1], item, file.path);
}

function withoutEntry(text: string, file: HookSettingsFile, { entryPath, event, keep }: InstalledEntry): string {
  const prune = (edited: string, name: string, container: JSONPath): string =>
    emptyContainers(edited, file, event).includes(name) && !keep.includes(name)
      ? removeJson(edited, container, file.path)
      : edited;
  const removed = removeJson(text, entryPath, file.path);
  const withoutEmptyEvent = prune(removed, 'event', ['hooks', event]);
  const pruned = prune(withoutEmptyEvent, 'hooks', ['hooks']);
  const addedKeys =
    keep.includes('bare') && entriesIn(pruned, file).length === 0 ? Object.keys(file.skeleton ?? {}) : [];
  return addedKeys.reduce((edited, key) => removeJson(edited, [key], file.path), pruned);
}

const isSame = (a: InstalledEntry | HookEntry, b: InstalledEntry | HookEntry): boolean =>
  a.event === b.event && a.command === b.command;

function readSettings(draft: Draft, file: HookSettingsFile): string | undefined {
  const text = draft.read(file.path);
  return text?.trim() === '' ? '{}\n' : text;
}

/** The command lines of every hook in the file. */
export function hookCommands(draft: Draft, file: HookSettingsFile): string[] {
  return entriesIn(readSettings(draft, file) ?? '{}', file).map(({ command }) => command);
}

/** Turns the trailing comments of the entries whose command `isOurs` into arguments, and changes nothing else. */
export function mendNotes(draft: Draft, file: HookSettingsFile, isOurs: (command: string) => boolean): void {
  const text = draft.read(file.path);
  // A file without our hooks is not parsed, so a syntax error in it does not fail the command.
  if (text === undefined || !isOurs(text)) return;
  draft.edit(file.path, () => rewriteEntries(text, file, (found) => (isOurs(found.command) ? found : undefined)));
}

/**
 * Makes `wanted` the only entries among those whose command `isOurs`, and keeps every other byte. An entry that is
 * already there stays as the user has it. Wanting none restores the file, or deletes one that we created.
 */
export function setHookEntries(
  draft: Draft,
  file: HookSettingsFile,
  isOurs: (command: string) => boolean,
  wanted: readonly HookEntry[],
): void {
  const before = readSettings(draft, file);
  const blank = jsonText(file.skeleton ?? {});
  const original = before ?? blank;
  // An outdated entry gets the new command where it stands, and so keeps its notes and the user's other keys.
  const updated = rewriteEntries(original, file, (found) => {
    const replacement = isOurs(found.command) && wanted.find(({ event }) => event === found.event);
    return replacement ? { ...found, command: replacement.command } : undefined;
  });
  const ours = entriesIn(updated, file).filter(({ command }) => isOurs(command));
  const missing = wanted.filter((entry) => !ours.some((found) => isSame(found, entry)));
  const added = missing.reduce((text, entry) => {
    const keep = before === undefined ? [] : keepNotesFor(before, file, entry.event);
    return withEntry(text, file, entry, keep);
  }, updated);
  const isStale = (found: InstalledEntry): boolean =>
    isOurs(found.command) && !wanted.some((entry) => isSame(entry, found));
  // Each removal shifts the paths of the other entries, so the file is read again after each.
  const removeStale = (text: string): string => {
    const stale = entriesIn(text, file).find(isStale);
    return stale ? removeStale(withoutEntry(text, file, stale)) : text;
  };
  const after = removeStale(added);

  const wasCreatedByUs = ours.length > 0 && !ours.some(({ keep }) => keep.includes('file'));
  if (wasCreatedByUs && after.trim() === blank.trim()) draft.remove(file.path);
  else draft.edit(file.path, () => (after === original ? undefined : after));
}
