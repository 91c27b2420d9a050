import fs from 'node:fs';

import { isDirectory } from '../repo/files.ts';

const STARTING_FILES = /^(\.git|(readme|licen[cs]e)(\.\w+)?)$/i;

/** Whether `init` creates a project here, as opposed to adopting one. */
export function isNewProject(root: string): boolean {
  return !isDirectory(root) || fs.readdirSync(root).every((name) => STARTING_FILES.test(name));
}
