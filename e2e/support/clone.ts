import fs from 'node:fs';
import path from 'node:path';

import { Project, REPO_ROOT, tempDir } from '../../test/support/project.ts';

/** What a clone of this repository would hold, with the edits that are not committed yet. */
export function freshClone() {
  const clone = new Project(tempDir('checkride'));
  const files = new Project(REPO_ROOT).git('ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files.filter((name) => name && fs.existsSync(path.join(REPO_ROOT, name)))) {
    fs.cpSync(path.join(REPO_ROOT, file), clone.path(file));
  }
  return clone;
}
