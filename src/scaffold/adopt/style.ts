import path from 'node:path';

import { RUNTIME_DIR } from '../../core/names.ts';
import type { Draft } from '../../repo/draft.ts';
import { jsonStyleOf, layOutJson } from '../../repo/json-style.ts';
import { parseJsonc } from '../../repo/json.ts';

/**
 * Lays out the draft's JSON as the project's formatter would: in a new file, and in one that was already
 * laid out so, where nothing but the added lines can differ.
 */
export function applyProjectStyle(draft: Draft): void {
  for (const file of draft.toCreation().files) {
    if (!('contents' in file) || typeof file.contents !== 'string' || !/\.jsonc?$/.test(file.path)) continue;
    const style = jsonStyleOf(draft.root, file.path);
    const laidOut = (text: string): string => layOutJson(parseJsonc(text, file.path), file.path, style);
    const before = file.before && Buffer.from(file.before).toString();
    const isOurs = before === undefined || path.dirname(file.path) === RUNTIME_DIR;
    if (isOurs || laidOut(before) === before) draft.write(file.path, laidOut(file.contents));
  }
}
