import { parsedJson, valueAt } from '../../../lib/unknown.ts';
import type { Adoption } from '../../facets.ts';
import { prettierStyle } from '../shared/prettier-options.ts';
import { prettierLayers } from './config.ts';

const style = prettierStyle(prettierLayers);

export const prettierAdoption: Adoption = {
  ...style,

  prefersDoubleQuotes(draft, file) {
    if (prettierLayers(draft.root, file)) return style.prefersDoubleQuotes(draft, file);
    // Prettier has no config on disk, though the draft may be adding one.
    const isUsed = draft.read('package.json')?.includes('"prettier"') === true;
    return isUsed && valueAt(parsedJson(draft.read('.prettierrc.json') ?? ''), 'singleQuote') !== true;
  },
};
