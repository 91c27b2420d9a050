import { ADDABLE_BLOCKS } from '../../../generators/blocks/addable.ts';
import type { Draft } from '../../project/draft.ts';

/** Makes the project's spell checker accept the words of these names. */
export function addWords(draft: Draft, names: readonly string[]): void {
  for (const dictionary of ADDABLE_BLOCKS.flatMap((block) => block.dictionary ?? [])) {
    for (const file of dictionary.files) draft.edit(file, (text) => text && dictionary.withWords(text, file, names));
  }
}
