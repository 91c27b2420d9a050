import { isMap, isSeq, parseDocument } from 'yaml';

import { lineEndingOf } from '../../../lib/text.ts';
import { addYamlItems, addYamlKey, withInsertions } from './yaml-text.ts';

/** Adds globs to each `paths-ignore` of a `.licenserc.yaml`. It returns `undefined` when it cannot. */
export function withIgnoredPaths(text: string, globs: readonly string[]): string | undefined {
  const header = parseDocument(text).get('header');
  const quote = text.includes('- "') ? '"' : "'";
  const items = globs.filter((glob) => !text.includes(glob)).map((glob) => quote + glob + quote);
  const eol = lineEndingOf(text);
  const sections = (isSeq(header) ? header.items : [header]).filter(isMap);
  const insertions = (items.length === 0 ? [] : sections).map((section) => {
    const list = section.get('paths-ignore');
    return isSeq(list)
      ? addYamlItems(text, list, items, eol)
      : addYamlKey(text, section, `paths-ignore: [${items.join(', ')}]`, eol);
  });
  return insertions.every((one) => one !== undefined) ? withInsertions(text, insertions) : undefined;
}
