import { isDeepStrictEqual } from 'node:util';

import type { JSONPath } from 'jsonc-parser';

import { jsonText } from '../core/text.ts';
import { isRecord, stringAt, valueAt } from '../core/unknown.ts';
import type { Draft } from '../repo/draft.ts';
import { removeJson, setJson } from '../repo/json-edit.ts';
import { parseJsonc } from '../repo/json.ts';

/** A client's file of hooks. */
export interface SettingsFile {
  readonly path: string;
  /** Its entries are handlers themselves, not `{ matcher, hooks: [handler] }` groups as in Claude Code. */
  readonly isFlat?: true;
  /** The handler's key for the command line, when that is not `command`. */
  readonly commandKey?: 'bash';
  /** What the file must hold besides `hooks`. */
  readonly skeleton?: Readonly<Record<string, unknown>>;
}

export interface HookEntry {
  readonly event: string;
  readonly matcher?: string;
  /** A line for the shell. */
  readonly command: string;
  /** The handler's other keys, such as its timeout. */
  readonly extra?: Readonly<Record<string, unknown>>;
}

interface Found {
  readonly event: string;
  /** Without its comments. */
  readonly command: string;
  readonly keep: readonly string[];
  /** The handler, or its group when it is alone there. */
  readonly at: JSONPath;
}

/**
 * An entry notes which of its containers (`file`, `hooks`, `event`) the user had left empty, and whether the file was
 * `bare` of its skeleton, so that removing the entry restores just that.
 */
const KEEP = / # keep:([a-z,]+)$/;

/** Adoption adds this where the repository checks its spelling. */
const DIRECTIVE = / # cspell:[\w ]+;$/;

const listAt = (value: unknown, ...keys: string[]): unknown[] => [valueAt(value, ...keys) ?? []].flat();
const isEmpty = (value: unknown): boolean => isDeepStrictEqual(value, []) || isDeepStrictEqual(value, {});

export function entriesIn(text: string, file: SettingsFile): Found[] {
  const hooks = valueAt(parseJsonc(text, file.path), 'hooks');
  return Object.keys(isRecord(hooks) ? hooks : {}).flatMap((event) =>
    listAt(hooks, event).flatMap((item, index) => {
      const handlers = file.isFlat ? [item] : listAt(item, 'hooks');
      return handlers.map((handler, inner): Found => {
        const line = stringAt(handler, file.commandKey ?? 'command') ?? '';
        return {
          event,
          command: line.replace(KEEP, '').replace(DIRECTIVE, ''),
          keep: KEEP.exec(line)?.[1]?.split(',') ?? [],
          at: ['hooks', event, index, ...(handlers.length > 1 ? ['hooks', inner] : [])],
        };
      });
    }),
  );
}

/** Ends each of our entries' commands with a cspell directive. */
export function withDirectives(
  text: string,
  file: SettingsFile,
  isOurs: (command: string) => boolean,
  directive: string,
): string {
  const openings = entriesIn(text, file).flatMap(({ command }) =>
    isOurs(command) ? JSON.stringify(command).slice(0, -1) : [],
  );
  return openings.reduce((edited, opening) => edited.replace(opening, () => `${opening} # ${directive}`), text);
}

/** The containers of an event's entries that hold nothing. */
function emptyContainers(text: string, file: SettingsFile, event: string): string[] {
  const settings = parseJsonc(text, file.path);
  const containers = { event: valueAt(settings, 'hooks', event), hooks: valueAt(settings, 'hooks') };
  const empty = Object.entries(containers).flatMap(([name, value]) => (isEmpty(value) ? [name] : []));
  return isEmpty(settings) || isDeepStrictEqual(settings, file.skeleton) ? ['file'] : empty;
}

function missingSkeleton(text: string, file: SettingsFile): [string, unknown][] {
  const settings = parseJsonc(text, file.path);
  return Object.entries(file.skeleton ?? {}).filter(([key]) => valueAt(settings, key) === undefined);
}

/** What a new entry must note: what the user's file is like now, and what earlier entries noted of it. */
function keepFor(text: string, file: SettingsFile, event: string): string[] {
  const noted = entriesIn(text, file).flatMap((found) =>
    found.keep.filter((name) => name !== 'event' || found.event === event),
  );
  const bare = missingSkeleton(text, file).length > 0 ? ['bare'] : [];
  return [...new Set([...noted, ...emptyContainers(text, file, event), ...bare])];
}

function withEntry(text: string, file: SettingsFile, entry: HookEntry, keep: readonly string[]): string {
  const line = keep.length > 0 ? `${entry.command} # keep:${keep.join(',')}` : entry.command;
  const handler = { type: 'command', [file.commandKey ?? 'command']: line, ...entry.extra };
  const matcher = entry.matcher === undefined ? {} : { matcher: entry.matcher };
  const item = file.isFlat ? { ...handler, ...matcher } : { ...matcher, hooks: [handler] };
  const complete = missingSkeleton(text, file).reduce(
    (edited, [key, value]) => setJson(edited, [key], value, file.path),
    text,
  );
  return setJson(complete, ['hooks', entry.event, -1], item, file.path);
}

function withoutEntry(text: string, file: SettingsFile, { at, event, keep }: Found): string {
  const prune = (edited: string, name: string, container: JSONPath): string =>
    emptyContainers(edited, file, event).includes(name) && !keep.includes(name)
      ? removeJson(edited, container, file.path)
      : edited;
  const pruned = prune(prune(removeJson(text, at, file.path), 'event', ['hooks', event]), 'hooks', ['hooks']);
  const addedKeys =
    keep.includes('bare') && entriesIn(pruned, file).length === 0 ? Object.keys(file.skeleton ?? {}) : [];
  return addedKeys.reduce((edited, key) => removeJson(edited, [key], file.path), pruned);
}

const isSame = (a: Found | HookEntry, b: Found | HookEntry): boolean => a.event === b.event && a.command === b.command;

function readSettings(draft: Draft, file: SettingsFile): string | undefined {
  const text = draft.read(file.path);
  return text?.trim() === '' ? '{}\n' : text;
}

/** The command lines of every hook in the file. */
export function hookCommands(draft: Draft, file: SettingsFile): string[] {
  return entriesIn(readSettings(draft, file) ?? '{}', file).map(({ command }) => command);
}

/**
 * Makes `wanted` the only entries among those whose command `isOurs`, and keeps every other byte. An entry that is
 * already there stays as the user has it. Wanting none restores the file, or deletes one that we created.
 */
export function setHookEntries(
  draft: Draft,
  file: SettingsFile,
  isOurs: (command: string) => boolean,
  wanted: readonly HookEntry[],
): void {
  const before = readSettings(draft, file);
  const blank = jsonText(file.skeleton ?? {});
  const start = before ?? blank;
  const ours = entriesIn(start, file).filter(({ command }) => isOurs(command));
  const added = wanted
    .filter((entry) => !ours.some((found) => isSame(found, entry)))
    .reduce(
      (text, entry) => withEntry(text, file, entry, before === undefined ? [] : keepFor(before, file, entry.event)),
      start,
    );
  const removeStale = (text: string): string => {
    const stale = entriesIn(text, file).find((found) => isOurs(found.command) && !wanted.some((w) => isSame(w, found)));
    return stale ? removeStale(withoutEntry(text, file, stale)) : text;
  };
  const after = removeStale(added);

  const isSpent = after.trim() === blank.trim() && ours.length > 0 && !ours.some(({ keep }) => keep.includes('file'));
  if (isSpent) draft.remove(file.path);
  else draft.edit(file.path, () => (after === start ? undefined : after));
}
