import { parseDocument, Scalar, visit } from 'yaml';

import { AGENTS_FILE, appendParagraph, stanzaIn } from '../../agents/install/stanza.ts';
import { layOutJson } from '../../lib/formats/json-layout.ts';
import { parseJsonc } from '../../lib/formats/json.ts';
import { MANIFEST_FILE } from '../../model/names.ts';
import type { Draft } from '../../project/draft.ts';
import { jsonStyleOf } from '../../tools/formatter-style.ts';
import { TOOLS } from '../../tools/registry.ts';

// What init writes must pass the repository's own formatter, whose config it never edits.

/**
 * If the repository's formatter would rewrap the stanza, this adds an empty stanza between comments that turn the
 * formatter off.
 */
export function reserveStanza(draft: Draft): void {
  const [start, end] =
    TOOLS.map(({ adoption }) => adoption?.proseFences?.(draft.root, AGENTS_FILE)).find(Boolean) ?? [];
  if (start === undefined) return;
  const fenced = [start, '<!-- checkride:begin -->', '<!-- checkride:end -->', end].join('\n');
  draft.edit(AGENTS_FILE, (text) =>
    stanzaIn(text ?? '') ? undefined : appendParagraph(text, 'Agent instructions', fenced),
  );
}

function withDoubleQuotes(yaml: string): string {
  const characters = yaml.split('');
  visit(parseDocument(yaml), {
    Scalar(_key, { type, range, value }) {
      if (type !== Scalar.QUOTE_SINGLE || !range || /["'\\]/.test(String(value))) return;
      characters[range[0]] = characters[range[1] - 1] = '"';
    },
  });
  return characters.join('');
}

function prefersDoubleQuotes(draft: Draft, file: string): boolean {
  return TOOLS.some(({ adoption }) => adoption?.prefersDoubleQuotes?.(draft, file));
}

/**
 * Formats the draft's new files in the repository's style. An existing JSON file is formatted only if it was in that
 * style already, so that only the added lines change.
 */
export function applyProjectStyle(draft: Draft): void {
  for (const change of draft.toCreation().files) {
    if (!('contents' in change) || typeof change.contents !== 'string') continue;
    const { path: file, contents } = change;
    const before = change.before && Buffer.from(change.before).toString();
    const isOurs = before === undefined || file === MANIFEST_FILE;
    const laidOut = (text: string): string => layOutJson(parseJsonc(text, file), file, jsonStyleOf(draft.root, file));
    if (/\.jsonc?$/.test(file) && (isOurs || laidOut(before) === before)) draft.write(file, laidOut(contents));
    if (/\.ya?ml$/.test(file) && isOurs && prefersDoubleQuotes(draft, file))
      draft.write(file, withDoubleQuotes(contents));
  }
}
