import path from 'node:path';

import { lineEndingOf, splitLines } from '../../lib/text.ts';
import type { Draft } from '../../project/draft.ts';

/** Keeps a personal file out of git, by a line in the `.gitignore` beside it. */
export function ignoreInGit(draft: Draft, file: string): void {
  const name = path.basename(file);
  draft.edit(path.join(path.dirname(file), '.gitignore'), (text = '') => {
    if (splitLines(text).some((line) => line.trim() === name)) return undefined;
    const eol = lineEndingOf(text);
    return `${text}${text === '' || text.endsWith('\n') ? '' : eol}${name}${eol}`;
  });
}
