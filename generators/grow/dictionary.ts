import { stringsIn, valueAt } from '../../src/core/unknown.ts';
import type { Draft } from '../../src/repo/draft.ts';
import { setJson } from '../../src/repo/json-edit.ts';
import { parseJsonc } from '../../src/repo/json.ts';
import { addToml } from '../../src/repo/toml-edit.ts';
import { parseToml } from '../../src/repo/toml.ts';
import * as typos from '../blocks/mise/typos.ts';
import * as cspell from '../blocks/ts/cspell.ts';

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
