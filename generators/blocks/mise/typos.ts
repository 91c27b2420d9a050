import { addToml } from '../../../src/lib/formats/toml-edit.ts';
import { parseToml } from '../../../src/lib/formats/toml.ts';
import { compareText } from '../../../src/lib/text.ts';
import { valueAt } from '../../../src/lib/unknown.ts';
import { BASELINE_FILE, OUT_DIR, RUNTIME_DIR } from '../../../src/model/names.ts';
import type { ToolBlock } from '../../model.ts';
import { misePin } from './versions.ts';

const WORDS_TABLE = ['default', 'extend-words'];

/** Splits names into words as typos does, at each capital that follows a small letter. */
function wordsInNames(texts: readonly string[]): string[] {
  const words = texts.flatMap((text) => text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []);
  return [...new Set(words.map((word) => word.toLowerCase()))].toSorted(compareText);
}

function withWords(text: string, file: string, names: readonly string[]): string {
  const known = valueAt(parseToml(text, file), ...WORDS_TABLE);
  const missing = wordsInNames(names).filter((word) => valueAt(known, word) === undefined);
  return missing.reduce((edited, word) => addToml(edited, [...WORDS_TABLE, word], word, file), text);
}

export const typos: ToolBlock<'typos'> = {
  tools: ['typos'],
  slot: 'spell',
  provide: () => ({ mise: misePin('typos'), checks: { spell: 'typos' } }),
  dictionary: { files: ['typos.toml', '_typos.toml', '.typos.toml'], withWords },
  assemble: (_contributions, { name, module = '', author = '', runtime }) => [
    {
      path: 'typos.toml',
      data: {
        files: {
          'ignore-hidden': false,
          'extend-exclude': ['.git', OUT_DIR, RUNTIME_DIR, BASELINE_FILE, '/target', 'vendor'],
        },
        default: {
          'extend-words': Object.fromEntries(
            wordsInNames([name, module, author, runtime?.package ?? '']).map((word) => [word, word]),
          ),
        },
      },
    },
  ],
};
