import path from 'node:path';
import { isDeepStrictEqual as isSame } from 'node:util';

import { ADOPTED } from '../../../generators/model.ts';
import type { RenderedFile } from '../../../generators/render.ts';
import { serialize } from '../../../generators/serialize.ts';
import { loadConfig } from '../../config/load.ts';
import { sha256 } from '../../lib/digest.ts';
import { readBytes } from '../../lib/fs/files.ts';
import { CONFIG_FILE } from '../../model/names.ts';
import type { Draft } from '../../project/draft.ts';
import { jsonStyleOf } from '../../tools/formatter-style.ts';
import { underTarget } from '../adopt/add-files.ts';
import { rootTargetName } from '../adopt/add-slots.ts';
import { isSharedFile, type Manifest } from '../manifest.ts';
import { editsBetween } from '../merge/edits.ts';
import { mergeFile, normalizeText } from '../merge/file.ts';
import { valueIn } from '../merge/syntaxes.ts';
import type { BinaryFile, LayeredFiles } from '../template/apply.ts';
import { overlay } from '../template/overlay.ts';

const PIN_FILES = /(^|\/)(package\.json|\.?mise\.toml)$/;

/** Brings each managed file from what the manifest says we wrote to what we would write today. */
export class FileUpgrade {
  /**
   * The text with conflict markers, for each file in conflict. The draft holds the user's side, so that the file still
   * parses.
   */
  readonly marked = new Map<string, string>();
  /** Binary files that both sides changed. */
  readonly binaryConflicts: string[] = [];
  readonly #draft: Draft;
  readonly #manifest: Manifest;
  readonly #notes: string[];

  constructor(draft: Draft, manifest: Manifest, notes: string[]) {
    this.#draft = draft;
    this.#manifest = manifest;
    this.#notes = notes;
  }

  /** `isDone` names the files that a killed upgrade had already written. */
  apply({ files, binaries }: LayeredFiles, isDone: (file: string) => boolean): void {
    const { kept = [], files: bases, template } = this.#manifest;
    const isOurs = (file: string): boolean => !kept.includes(file) && !isDone(file);
    for (const file of files) if (!file.starter && isOurs(file.path)) this.#updateText(file);
    for (const file of binaries) if (!file.starter && isOurs(file.path)) this.#updateBinary(file);
    const current = new Set([...files, ...binaries].map((file) => file.path));
    for (const file of Object.keys({ ...bases, ...template?.files })) {
      if (!current.has(file) && isOurs(file) && this.#draft.has(file)) this.#retire(file);
    }
  }

  #baseOf(file: string): string | undefined {
    const { files, template } = this.#manifest;
    return overlay(file, files[file], template?.files[file]);
  }

  /** Moves the rendered config's checks under the root target, as adoption did in a repository with targets. */
  #asPlaced(file: string, text: string): string {
    const { answers } = this.#manifest;
    if (answers.shape !== ADOPTED || file !== CONFIG_FILE || text === '') return text;
    const target = rootTargetName(loadConfig(path.join(this.#draft.root, file)).config, answers);
    return serialize(file, underTarget(valueIn(file, text), target));
  }

  #updateText({ path: name, contents, executable }: RenderedFile): void {
    const base = this.#baseOf(name);
    if (base === contents) return;
    const draft = this.#draft;
    const file = name === 'mise.toml' && !draft.has(name) && draft.has('.mise.toml') ? '.mise.toml' : name;
    const yours = draft.read(file);
    if (yours === undefined) {
      if (base === undefined) draft.write(file, contents, { executable });
      else this.#notes.push(`${file} has changed, but you deleted it, so it stays deleted.`);
      return;
    }
    const versions = { base: this.#asPlaced(name, base ?? ''), yours, next: this.#asPlaced(name, contents) };
    const { text, marked } = mergeFile(file, versions, jsonStyleOf(draft.root, file));
    draft.write(file, text, executable ? { executable } : {});
    if (PIN_FILES.test(file)) this.#notePins(file, yours, text);
    if (marked === undefined) return;
    // Where the repository had its own value before it was adopted, ours was never written.
    if (this.#manifest.answers.shape === ADOPTED && isSharedFile(name)) {
      this.#notes.push(`${file} keeps your own values where checkride's have changed.`);
    } else this.marked.set(file, marked);
  }

  #notePins(file: string, before: string, after: string): void {
    for (const { kind, at, old, value } of editsBetween(valueIn(file, before), valueIn(file, after))) {
      const [from, to] = [old, value].map((one) => JSON.stringify(one));
      const change = { add: `added, ${to}`, remove: 'removed', set: `${from} -> ${to}` }[kind];
      if (at.at(-1) !== 'checkride') this.#notes.push(`${file}: ${at.join('.')} ${change}`);
    }
  }

  #hashOf(file: string): string | undefined {
    const bytes = readBytes(path.join(this.#draft.root, file));
    return bytes && sha256(bytes);
  }

  #updateBinary({ path: file, contents, executable }: BinaryFile): void {
    const [base, yours, next] = [this.#manifest.template?.files[file]?.sha256, this.#hashOf(file), sha256(contents)];
    if (base === next || yours === next || (yours === undefined && base !== undefined)) return;
    if (yours === base) this.#draft.write(file, contents, { executable });
    else {
      this.#draft.write(`${file}.upgrade`, contents, { executable });
      this.binaryConflicts.push(file);
    }
  }

  #isAsWritten(file: string): boolean {
    const base = this.#baseOf(file);
    if (base === undefined) return this.#hashOf(file) === this.#manifest.template?.files[file]?.sha256;
    const yours = this.#draft.read(file) ?? '';
    // Adoption lays out its JSON in the repository's style.
    const isRestyled = this.#manifest.answers.shape === ADOPTED && file.endsWith('.json') && !/^\s*\/[/*]/m.test(yours);
    return (
      normalizeText(yours) === normalizeText(base) || (isRestyled && isSame(valueIn(file, yours), valueIn(file, base)))
    );
  }

  #retire(file: string): void {
    if (this.#isAsWritten(file)) this.#draft.remove(file);
    else this.#notes.push(`${file} is no longer managed. You edited it, so it stays.`);
  }
}
