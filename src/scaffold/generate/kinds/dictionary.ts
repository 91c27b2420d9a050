import * as typos from '../../../../generators/blocks/mise/typos.ts';
import * as cspell from '../../../../generators/blocks/ts/cspell.ts';
import { setJson } from '../../../lib/formats/json-edit.ts';
import { parseJsonc } from '../../../lib/formats/json.ts';
import { addToml } from '../../../lib/formats/toml-edit.ts';
import { parseToml } from '../../../lib/formats/toml.ts';
import { stringsIn, valueAt } from '../../../lib/unknown.ts';
import type { Draft } from '../../../project/draft.ts';

const CSPELL_CONFIGS = [cspell.CSPELL_CONFIG, '.cspell.json', 'cspell.jsonc', 'cspell.config.json'];
const TYPOS_CONFIGS = ['typos.toml', '_typos.toml', '.typos.toml'];
const TYPOS_WORDS = ['default', 'extend-words'];

function withCspellWords(text: string, file: string, names: readonly string[]): string {
  const known = stringsIn(valueAt(parseJsonc(text, file), 'words'));
  const missing = cspell.wordsIn(names).filter((word) => !known.includes(word));
  return missing.reduce((edited, word) => setJson(edited, ['words', -1], word, file), text);
}

function withTyposWords(text: string, file: string, names: readonly string[]): string {
  const known = valueAt(parseToml(text, file), ...TYPOS_WORDS);
  const missing = typos.namePartsIn(names).filter((word) => valueAt(known, word) === undefined);
  return missing.reduce((edited, word) => addToml(edited, [...TYPOS_WORDS, word], word, file), text);
}

/** Makes the project's spell checker accept the words of these names. */
export function addWords(draft: Draft, names: readonly string[]): void {
  for (const file of CSPELL_CONFIGS) draft.edit(file, (text) => text && withCspellWords(text, file, names));
  for (const file of TYPOS_CONFIGS) draft.edit(file, (text) => text && withTyposWords(text, file, names));
}
