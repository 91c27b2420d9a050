import { parsedJson, valueAt } from '../../../lib/unknown.ts';
import type { Adoption } from '../../facets.ts';
import { prettierOptions } from './config.ts';

export const prettierAdoption: Adoption = {
  formatterSettings(root, file, editorconfig) {
    const option = prettierOptions(root, file);
    if (!option) return undefined;
    const own = {
      indentStyle: { true: 'tab', false: 'space' }[String(option('useTabs'))],
      indentWidth: option('tabWidth'),
      lineWidth: option('printWidth'),
      lineEnding: option('endOfLine'),
    };
    return [own, editorconfig];
  },

  prefersDoubleQuotes(draft, file) {
    const option = prettierOptions(draft.root, file);
    if (option) return option('singleQuote') !== true;
    // Prettier has no config on disk, though the draft may be adding one.
    const isUsed = draft.read('package.json')?.includes('"prettier"') === true;
    return isUsed && valueAt(parsedJson(draft.read('.prettierrc.json') ?? ''), 'singleQuote') !== true;
  },

  proseFences(root, file) {
    const proseWrap = prettierOptions(root, file)?.('proseWrap');
    const wrapsProse = proseWrap === 'always' || proseWrap === 'never';
    return wrapsProse ? ['<!-- prettier-ignore-start -->', '<!-- prettier-ignore-end -->'] : undefined;
  },
};
