import { compareText } from '../../../src/lib/text.ts';
import { BASELINE_FILE, OUT_DIR, RUNTIME_DIR } from '../../../src/model/names.ts';
import type { ToolBlock } from '../../model.ts';
import { misePin } from './versions.ts';

/** Split as typos splits a name: at each capital that follows a small letter. */
export function namePartsIn(texts: readonly string[]): string[] {
  const words = texts.flatMap((text) => text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []);
  return [...new Set(words.map((word) => word.toLowerCase()))].toSorted(compareText);
}

export const typos: ToolBlock<'typos'> = {
  tools: ['typos'],
  slot: 'spell',
  provide: () => ({ mise: misePin('typos'), checks: { spell: 'typos' } }),
  assemble: (_parts, { name, module = '', author = '', runtime }) => [
    {
      path: 'typos.toml',
      data: {
        files: {
          'ignore-hidden': false,
          'extend-exclude': ['.git', OUT_DIR, RUNTIME_DIR, BASELINE_FILE, '/target', 'vendor'],
        },
        default: {
          'extend-words': Object.fromEntries(
            namePartsIn([name, module, author, runtime?.package ?? '']).map((word) => [word, word]),
          ),
        },
      },
    },
  ],
};
