import path from 'node:path';

import { type Document, parseDocument, Scalar, visit } from 'yaml';

import type { Table } from '../../../generators/model.ts';
import { JSON_STYLE } from '../../../generators/serialize.ts';
import { AGENTS_FILE, appendParagraph, stanzaIn } from '../../agents/install/stanza.ts';
import { type JsonStyle, layOutJson } from '../../lib/formats/json-layout.ts';
import { parseJsonc } from '../../lib/formats/json.ts';
import { MANIFEST_FILE } from '../../model/names.ts';
import { Draft } from '../../project/draft.ts';
import { checkoutOf } from '../../project/root.ts';
import { jsonStyleOf } from '../../tools/formatter-style.ts';
import { TOOLS } from '../../tools/registry.ts';

// What init writes must pass the repository's own formatter, whose config it never edits.

const proseFencesFor = (root: string, file: string): readonly string[] | undefined =>
  TOOLS.map(({ adoption }) => adoption?.proseFences?.(root, file)).find(Boolean);

/**
 * If the repository's formatter would rewrap the stanza, this adds an empty stanza between comments that turn the
 * formatter off.
 */
export function reserveStanza(draft: Draft): void {
  const [start, end] = proseFencesFor(draft.root, AGENTS_FILE) ?? [];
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

/** A formatter that wraps prose also folds a long YAML value, unless that is a literal block. */
function keepLinesWhole(document: Document): void {
  visit(document, {
    Scalar(key, scalar) {
      if (key === 'value' && typeof scalar.value === 'string' && /\S \S/.test(scalar.value))
        scalar.type = Scalar.BLOCK_LITERAL;
    },
  });
}

function inYamlStyle(draft: Draft, file: string, yaml: string, newStyle: Table | undefined): string {
  // A workflow above the project is under the settings of the top of the checkout.
  const owner = file.startsWith('../') ? new Draft(checkoutOf(draft.root)) : draft;
  const name = path.relative(owner.root, path.join(draft.root, file));
  const { indentWidth: indent, lineEnding } = jsonStyleOf(owner.root, name);
  const document = parseDocument(yaml);
  const wrapsProse = proseFencesFor(owner.root, name) !== undefined;
  if (wrapsProse) keepLinesWhole(document);
  const text =
    indent === 2 && !wrapsProse ? yaml : document.toString({ indent, lineWidth: 0, flowCollectionPadding: false });
  const usesDoubleQuotes = newStyle
    ? !newStyle['singleQuote']
    : TOOLS.some(({ adoption }) => adoption?.prefersDoubleQuotes?.(owner, name));
  return (usesDoubleQuotes ? withDoubleQuotes(text) : text).replaceAll('\n', lineEnding);
}

/**
 * Formats the draft's new files in the repository's style. An existing file is formatted only if it was in that
 * style already, so that only the added lines change. `newStyle` holds the options of a formatter that the draft adds.
 */
export function applyProjectStyle(draft: Draft, newStyle?: Table): void {
  const styleOf = (file: string): JsonStyle =>
    newStyle
      ? {
          ...JSON_STYLE,
          useTabs: newStyle['useTabs'] === true,
          lineWidth: Number(newStyle['printWidth'] ?? JSON_STYLE.lineWidth),
        }
      : jsonStyleOf(draft.root, file);
  for (const change of draft.toCreation().files) {
    if (!('contents' in change) || typeof change.contents !== 'string') continue;
    const { path: file, contents } = change;
    const before = change.before && Buffer.from(change.before).toString();
    const isOurs = before === undefined || file === MANIFEST_FILE;
    const laidOut = (text: string): string => layOutJson(parseJsonc(text, file), file, styleOf(file));
    if (/\.jsonc?$/.test(file) && (isOurs || laidOut(before) === before)) draft.write(file, laidOut(contents));
    if (!/\.ya?ml$/.test(file)) continue;
    const styled = (text: string): string => inYamlStyle(draft, file, text, newStyle);
    if (isOurs || styled(before) === before) draft.write(file, styled(contents));
  }
}
