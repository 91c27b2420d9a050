import type { Adoption } from '../../facets.ts';
import { prettierOptions } from './config.ts';

export const prettierAdoption: Adoption = {
  formatterSettings(root, file, editorconfig) {
    const option = prettierOptions(root, file);
    if (!option) return undefined;
    const own = {
      indentStyle: { true: 'tab', false: 'space' }[option('useTabs') ?? ''],
      indentWidth: option('tabWidth'),
      lineWidth: option('printWidth'),
      lineEnding: option('endOfLine'),
    };
    return [own, editorconfig];
  },

  prefersDoubleQuotes(draft, file) {
    const option = prettierOptions(draft.root, file);
    if (option) return option('singleQuote') !== 'true';
    // It has no config on disk, though the draft may be adding one.
    const isUsed = draft.read('package.json')?.includes('"prettier"') === true;
    return isUsed && !draft.read('.prettierrc.json')?.includes('singleQuote');
  },

  proseFences(root, file) {
    const wrapsProse = /always|never/.test(prettierOptions(root, file)?.('proseWrap') ?? '');
    return wrapsProse ? ['<!-- prettier-ignore-start -->', '<!-- prettier-ignore-end -->'] : undefined;
  },
};
