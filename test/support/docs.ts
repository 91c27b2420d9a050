import fs from 'node:fs';
import path from 'node:path';

import { parseMarkdown, plainTextOf } from '../../src/repo/markdown.ts';
import { REPO_ROOT } from './project.ts';

/** The code blocks of one language in a page of the manual, or in its section with this heading. */
export function blocksIn(page: string, language: string, heading?: string) {
  let section = '';
  const { tokens } = parseMarkdown(fs.readFileSync(path.join(REPO_ROOT, page), 'utf8'));
  return tokens.flatMap(({ type, info, content }, index) => {
    if (type === 'heading_open') section = plainTextOf(tokens[index + 1]);
    return type === 'fence' && info === language && (heading ?? section) === section ? [content] : [];
  });
}
