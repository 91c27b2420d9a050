import fs from 'node:fs';
import path from 'node:path';

import { parseMarkdown } from '../../src/repo/markdown.ts';
import { REPO_ROOT } from './project.ts';

/** The code blocks of one language in a page of the manual, or in its section with this heading. */
export function blocksIn(page: string, language: string, heading?: string) {
  let section = '';
  return parseMarkdown(fs.readFileSync(path.join(REPO_ROOT, page), 'utf8')).children.flatMap((node) => {
    if (node.type === 'heading') section = node.children.map((child) => ('value' in child ? child.value : '')).join('');
    return node.type === 'code' && node.lang === language && (heading ?? section) === section
      ? [`${node.value}\n`]
      : [];
  });
}
