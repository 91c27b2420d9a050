import { parseDocument, Scalar, visit } from 'yaml';

import { AGENTS_FILE, appendParagraph, stanzaIn } from '../../agents/install/stanza.ts';
import { layOutJson } from '../../lib/formats/json-layout.ts';
import { parseJsonc } from '../../lib/formats/json.ts';
import { MANIFEST_FILE } from '../../model/names.ts';
import type { Draft } from '../../project/draft.ts';
import { jsonStyleOf, prettierOptions } from '../../tools/formatter-style.ts';

// What init writes must pass the repository's own formatter, whose config it never edits.

const IGNORED_STANZA = ['prettier-ignore-start', 'checkride:begin', 'checkride:end', 'prettier-ignore-end']
  .map((marker) => `<!-- ${marker} -->`)
  .join('\n');

/** Where Prettier rewraps prose, makes a place for the stanza that it leaves alone. */
export function reserveStanza(draft: Draft): void {
  if (!/always|never/.test(prettierOptions(draft.root, AGENTS_FILE)?.('proseWrap') ?? '')) return;
  draft.edit(AGENTS_FILE, (text) =>
    stanzaIn(text ?? '') ? undefined : appendParagraph(text, 'Agent instructions', IGNORED_STANZA),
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
  const option = prettierOptions(draft.root, file);
  if (option) return option('singleQuote') !== 'true';
  return (
    draft.read('package.json')?.includes('"prettier"') === true &&
    !draft.read('.prettierrc.json')?.includes('singleQuote')
  );
}

/** Restyles the draft's new files, and JSON that was in that style already, where only the added lines can differ. */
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
